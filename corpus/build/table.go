package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unique"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/corpus/text"
)

// A row is a sentence as it was typed, and where.
type row struct {
	line int
	text string
}

// readTable reads a CSV file with one sentence a row. Its record is in a column mr,
// as in E2E, or else in all the other columns.
func readTable(ctx context.Context, f format.File, o Options) (source, error) {
	names := []string{"ref", "text", "sentence"}
	if o.TextColumn != "" {
		names = []string{o.TextColumn}
	}
	s, err := format.FindSheet(f, names, "name the sentences' column with --text")
	if err != nil {
		return source{}, err
	}
	textColumn := s.Column(names...)
	kind, recordOf, err := recordReader(s, textColumn, o.SkipColumns)
	if err != nil {
		return source{}, f.ErrorOn(s.Line, err)
	}
	src := source{kind: kind, usualDifference: 2}
	var rows []row
	err = s.EachRow(func(line int, cells []string) error {
		switch {
		case len(rows) == maxPairs:
			return errTooManyPairs
		case size(cells) > maxRowBytes:
			return fmt.Errorf("the row is over the limit of %d KiB; is a quote left open?", maxRowBytes>>10)
		}
		x, err := recordOf(cells)
		if err == nil {
			err = setEntity(x, o.EntityColumn)
		}
		rows, src.pairs = append(rows, row{line, cells[textColumn]}), append(src.pairs, corpus.Instance{Input: corpus.Input{Record: x}})
		return errors.Join(err, ctx.Err())
	})
	if err != nil {
		return source{}, err
	}
	// Numbers must be tokens of their own before they can be copied or extracted.
	numeric := datasets.MostlyNumeric(src.pairs)
	all := text.Tokenizer{Convention: text.Convention{SplitHyphens: numeric, Digits: numeric}}.With(values(src.pairs)...)
	for i, r := range rows {
		in := &src.pairs[i]
		in.Sentence = all.With(values(src.pairs[i : i+1])...).Tokens(r.text)
		if err := errors.Join(corpus.CheckPair(in.Record, in.Sentence), ctx.Err()); err != nil {
			return source{}, f.ErrorOn(r.line, err)
		}
	}
	return src, nil
}

// maxRowBytes refuses a row that is no sentence before it is split into tokens.
const maxRowBytes = 8 << 10

func size(cells []string) int {
	n := 0
	for _, cell := range cells {
		n += len(cell)
	}
	return n
}

// values lists the values of the pairs, each once.
func values(pairs []corpus.Instance) []string {
	var list []string
	seen := map[string]bool{}
	for _, in := range pairs {
		for _, t := range in.Record {
			if !seen[t.Value] {
				seen[t.Value], list = true, append(list, t.Value)
			}
		}
	}
	return list
}

// recordReader says what kind of table the sheet is, and returns what makes a row's record.
func recordReader(s *format.Sheet, textColumn int, skip []string) (string, func(cells []string) (corpus.Record, error), error) {
	if mr := s.Column("mr"); mr >= 0 && mr != textColumn {
		return "meaning representations and their sentences", func(cells []string) (corpus.Record, error) { return parseMR(cells[mr]) }, nil
	}
	if len(s.Header) > corpus.MaxTuples+1 {
		return "", nil, fmt.Errorf("%d fields are over the limit of %d", len(s.Header)-1, corpus.MaxTuples)
	}
	types := make([]string, len(s.Header))
	for i, name := range s.Header {
		if types[i] = typeName(name); types[i] != "" && slices.Contains(types[:i], types[i]) {
			return "", nil, fmt.Errorf("two columns are named %q", name)
		}
	}
	// A column with no name is a spreadsheet's margin, or a data frame's index.
	types[textColumn] = ""
	for _, name := range skip {
		i := s.Column(name)
		if i < 0 {
			return "", nil, fmt.Errorf("no column %q to skip", name)
		}
		types[i] = ""
	}
	kind := "a table of " + strings.Join(strings.Fields(strings.Join(types, " ")), ", ")
	return kind, func(cells []string) (corpus.Record, error) {
		var x corpus.Record
		for i, cell := range cells {
			if types[i] != "" && cell != "" {
				x = append(x, tuple(types[i], cell))
			}
		}
		return x, nil
	}, nil
}

// parseMR reads E2E's notation: name[The Mill], customer rating[high].
func parseMR(mr string) (corpus.Record, error) {
	var x corpus.Record
	for rest := mr; rest != ""; {
		item, after, closed := strings.Cut(rest, "]")
		name, value, opened := strings.Cut(item, "[")
		typ := typeName(name)
		if !opened || !closed || typ == "" || strings.TrimSpace(value) == "" || strings.ContainsAny(name, ",") || strings.Contains(value, "[") {
			return nil, fmt.Errorf("cannot read %q in the column mr; write type[value], type[value]", rest)
		}
		x, rest = append(x, tuple(typ, value)), strings.TrimLeft(after, ",; \t\r\n")
	}
	return x, nil
}

// typeName writes a name in camel case, as the paper's data does: customerRating.
func typeName(name string) string {
	words := corpus.Fields(name)
	for i, word := range words {
		letters := []rune(word)
		if !unicode.IsLower(letters[0]) {
			letters = []rune(strings.ToLower(word))
		}
		if i > 0 {
			letters[0] = unicode.ToUpper(letters[0])
		}
		words[i] = string(letters)
	}
	return strings.Join(words, "")
}

var hump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// tuple makes a tuple with no entity yet. No sentence says "yes" or "no", so those
// become the words of their type, as in the paper's data: not_family_friendly.
func tuple(typ, value string) corpus.Tuple {
	words := func() string { return strings.ToLower(hump.ReplaceAllString(typ, "${1}_$2")) }
	switch value = text.Token(value); strings.ToLower(value) {
	case "yes", "true":
		value = words()
	case "no", "false":
		value = "not_" + words()
	}
	// Records are matched in random order, and shared strings stay in the cache.
	return corpus.Tuple{Type: unique.Make(typ).Value(), Value: unique.Make(value).Value()}
}

// setEntity makes the whole record about the value of one field: the one asked for,
// or else its name, or else its first.
func setEntity(x corpus.Record, asked string) error {
	if len(x) == 0 {
		return errors.New("the record is empty")
	}
	wanted := cmp.Or(typeName(asked), "name")
	i := slices.IndexFunc(x, func(t corpus.Tuple) bool { return strings.EqualFold(t.Type, wanted) })
	if i < 0 && asked != "" {
		return fmt.Errorf("the record has no %q to be its entity", asked)
	}
	for j := range x {
		x[j].Entity = x[max(i, 0)].Value
	}
	return nil
}
