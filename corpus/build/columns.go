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
	"github.com/ctrltext/ctrltext/corpus/format"
)

// maxRowBytes refuses a row that is no sentence before it is split into tokens.
const maxRowBytes = 8 << 10

// readTable reads the rows of a sheet. A record is in a column mr, as in E2E, or else in all
// the other columns. A sheet of sentences to rewrite has none.
func readTable(ctx context.Context, f format.File, o Options) (t table, err error) {
	names := []string{"ref", "text", "sentence"}
	if o.TextColumn != "" {
		names = []string{o.TextColumn}
	}
	s, err := format.FindSheet(f, append(names, "source"), "name the sentences' column with --text", "source")
	if err != nil {
		return t, err
	}
	t, c := table{File: f}, columns{text: s.Column(names...)}
	if err := c.find(s, o.SkipColumns); err != nil {
		return t, f.ErrorOn(s.Line, err)
	}
	if t.kind, t.task = c.kind(); c.text < 0 && (t.task == corpus.Describe || o.TextColumn != "") {
		return t, f.ErrorOn(s.Line, fmt.Errorf("no column %s; name the sentences' column with --text, or leave out all but source and control with --skip", strings.Join(names, " or ")))
	}
	err = s.EachRow(func(line int, cells []string) error {
		switch {
		case len(t.rows) == maxPairs:
			return errTooManyPairs
		case len(strings.Join(cells, "")) > maxRowBytes:
			return fmt.Errorf("the row is over the limit of %d KiB; is a quote left open?", maxRowBytes>>10)
		}
		r, err := c.read(line, cells)
		t.rows = append(t.rows, r)
		return errors.Join(err, ctx.Err())
	})
	if refusal := t.checkSources(); err == nil && refusal != nil {
		err = f.ErrorOn(s.Line, refusal)
	}
	return t, err
}

// columns has the places of those that a sheet has, and -1 for the rest.
type columns struct {
	text, mr, source, control int
	// types has that of each column that is a field of the record, and otherwise "".
	types []string
}

func (c *columns) find(s *format.Sheet, skip []string) error {
	c.mr, c.source, c.control = s.Column("mr"), -1, -1
	if c.mr >= 0 && c.mr != c.text {
		return nil
	}
	if len(s.Header) > corpus.MaxTuples+1 {
		return fmt.Errorf("%d fields are over the limit of %d", len(s.Header)-1, corpus.MaxTuples)
	}
	// A column with no name is a spreadsheet's margin, or a data frame's index.
	c.mr, c.types = -1, make([]string, len(s.Header))
	for i, name := range s.Header {
		if c.types[i] = typeName(name); c.types[i] != "" && slices.Contains(c.types[:i], c.types[i]) {
			return fmt.Errorf("two columns are named %q", name)
		}
	}
	if c.text >= 0 {
		c.types[c.text] = ""
	}
	for _, name := range skip {
		i := s.Column(name)
		if i < 0 {
			return fmt.Errorf("no column %q to skip", name)
		}
		c.types[i] = ""
	}
	if i := slices.Index(c.types, "level"); i >= 0 && !slices.Contains(c.types, "control") && c.fieldsAre("source", "level", "id") {
		c.types[i] = "control" // Specs call it that.
	}
	// Beside other fields, a source is one more of them.
	if c.fieldsAre("source", "control", "id") {
		c.source, c.control, c.types = slices.Index(c.types, "source"), slices.Index(c.types, "control"), nil
	}
	return nil
}

// fieldsAre reports whether the sheet has the first of some fields, and none but those.
func (c columns) fieldsAre(types ...string) bool {
	return slices.Contains(c.types, types[0]) && !slices.ContainsFunc(c.types, func(typ string) bool { return typ != "" && !slices.Contains(types, typ) })
}

// checkSources refuses a table whose field "source" holds sentences of its own.
func (t table) checkSources() error {
	sentences := 0
	for _, r := range t.rows {
		if slices.ContainsFunc(r.fields, func(f field) bool {
			return f.typ == "source" && strings.Count(f.value, " ") > 3 && !strings.Contains(wording(r.text), wording(f.value))
		}) {
			sentences++
		}
	}
	if 2*sentences > len(t.rows) {
		return fmt.Errorf("its sources are sentences to rewrite, but it is %s; leave out all but source and control with --skip", t.kind)
	}
	return nil
}

func (c columns) kind() (string, corpus.Task) {
	switch {
	case c.source >= 0:
		return "sentences to rewrite", corpus.Rewrite
	case c.mr >= 0:
		return "meaning representations and their sentences", corpus.Describe
	}
	return "a table of " + strings.Join(strings.Fields(strings.Join(c.types, " ")), ", "), corpus.Describe
}

func (c columns) read(line int, cells []string) (r row, err error) {
	cell := func(i int) string {
		if i < 0 {
			return ""
		}
		return corpus.Fields(cells[i]).String()
	}
	r = row{line: line, source: cell(c.source), control: cell(c.control), text: cell(c.text)}
	if r.fields, err = parseMR(cell(c.mr)); err != nil {
		return r, err
	}
	for i, typ := range c.types {
		if typ != "" && cells[i] != "" {
			r.fields = append(r.fields, field{typ, cell(i)})
		}
	}
	return r, nil
}

var dialogueAct = regexp.MustCompile(`^([\pL\pN_?-]+) ?\( ?(.*?) ?\)$`)

// parseMR reads E2E's notation, name[The Mill], customer rating[high], which ViGGO puts
// inside a dialogue act: inform(name[Portal]).
func parseMR(mr string) (fields []field, _ error) {
	if act := dialogueAct.FindStringSubmatch(mr); act != nil {
		fields, mr = []field{{"act", corpus.Implied(act[1])}}, act[2]
	}
	for rest := mr; rest != ""; {
		item, after, closed := strings.Cut(rest, "]")
		name, value, opened := strings.Cut(item, "[")
		typ := typeName(name)
		if !opened || !closed || typ == "" || strings.ContainsAny(name, ",") || strings.Contains(value, "[") {
			return nil, fmt.Errorf("cannot read %q in the column mr; write type[value], type[value]", rest)
		}
		fields, rest = append(fields, field{typ, cmp.Or(strings.TrimSpace(value), corpus.Implied("unspecified"))}), strings.TrimLeft(after, ",; ")
	}
	return fields, nil
}

// typeName writes a name in camel case, as the paper's data does: customerRating.
func typeName(name string) string {
	words := corpus.Fields(strings.ReplaceAll(strings.ReplaceAll(name, "_", " "), "-", " "))
	for i, word := range words {
		letters := []rune(word)
		if word == strings.ToUpper(word) {
			letters = []rune(strings.ToLower(word))
		}
		if letters[0] = unicode.ToLower(letters[0]); i > 0 {
			letters[0] = unicode.ToUpper(letters[0])
		}
		words[i] = string(letters)
	}
	return unique.Make(strings.Join(words, "")).Value()
}
