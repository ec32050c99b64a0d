package text

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

var (
	closing = regexp.MustCompile(`^(?i:[.,;:!?%)\]»”’…]+|''|` + clitics + `)$`)
	opening = regexp.MustCompile("^(?:[(\\[#«“‘„‚¿¡]|\\p{Sc}|``)$")
	// closers has the quotes that close others, though alone they would open.
	closers = map[string]string{`"`: `"`, "'": "'", "„": "“", "‚": "‘"}
)

// Plain writes tokens as ordinary text: marks join their words, and the underscores of
// values become spaces.
func (c Convention) Plain(s corpus.Sentence) string { return c.like("", s) }

// like also joins each mark to its neighbour where a model text does, as in AT&T.
func (c Convention) like(model string, s corpus.Sentence) string {
	var b strings.Builder
	space, awaited := false, []string(nil)
	for i, token := range s {
		before, after := true, true
		switch last := len(awaited) - 1; {
		case !strings.ContainsFunc(token, notAlphanumeric):
		case token == "/", token == "-" && c.SplitHyphens:
			before, after = false, false
		case last >= 0 && token == awaited[last]:
			before, awaited = false, awaited[:last]
		case token == "'" && i > 0 && strings.HasSuffix(s[i-1], "s") && !opensQuote(s[i+1:]): // the Lakers' bench
			before = false
		case closers[token] != "":
			after, awaited = false, append(awaited, closers[token])
		default:
			if before, after = !closing.MatchString(token), !opening.MatchString(token); token == "``" || token == "''" {
				token = `"`
			}
		}
		if !c.Underscores {
			token = strings.ReplaceAll(token, "_", " ")
		}
		if space && before && !joins(model, s[i-1], token) {
			b.WriteByte(' ')
		}
		b.WriteString(token)
		space = after
	}
	return b.String()
}

func joins(model, a, b string) bool {
	return (!corpus.IsWord(a) || !corpus.IsWord(b)) && strings.Contains(model, a+b) && !strings.Contains(model, a+" "+b)
}

// opensQuote reports whether the tokens after an apostrophe hold one that can only close it.
func opensQuote(rest corpus.Sentence) bool {
	i := slices.Index(rest, "'")
	return i > 0 && !strings.HasSuffix(rest[i-1], "s")
}

// Record writes each field of a record with spaces for its underscores, and an implied
// value as its meaning.
func Record(r corpus.Record) corpus.Record {
	plain := slices.Clone(r)
	for i, t := range r {
		plain[i] = corpus.Tuple{Type: spaced(t.Type), Value: spaced(t.Value), Entity: spaced(t.Entity)}
	}
	return plain
}

// Facts writes a record for a language model, one fact a line. Entities are named if there are several.
func Facts(r corpus.Record) string {
	lines := make([]string, len(r))
	for i, t := range Record(r) {
		lines[i] = t.Type + ": " + t.Value
		if t.Entity != t.Value && slices.ContainsFunc(r, func(other corpus.Tuple) bool { return other.Entity != r[0].Entity }) {
			lines[i] = t.Type + " of " + t.Entity + ": " + t.Value
		}
	}
	return strings.Join(lines, "\n")
}

var spaced = strings.NewReplacer("_", " ", "⟨", "", "⟩", "").Replace

// Text returns a system's answer as ordinary text. What is ordinary already stays as it is.
func (c Convention) Text(in corpus.Instance, s corpus.Sentence) string {
	switch written, ok := asWritten(in, s); {
	case ok:
		return written
	case !c.showsTokens(s.String()):
		return s.String() // Ordinary text has stray spaces too, and sacreBLEU would heed them.
	case c.wasTokens(in):
		return s.String()
	}
	return c.like(in.ReferenceText, s)
}

// wasTokens reports whether an instance was written as tokens.
func (c Convention) wasTokens(in corpus.Instance) bool {
	return c.showsTokens(in.ReferenceText) && (in.Answers == nil || c.showsTokens(in.Answers[0]))
}

func (c Convention) showsTokens(text string) bool {
	return slices.ContainsFunc(strings.Fields(text), func(field string) bool {
		return len(field) == 1 && strings.Contains(".,!?", field) || !c.Underscores && strings.Contains(field, "_")
	})
}

// Shown is [Convention.Text] for people, who are never shown tokens.
func (c Convention) Shown(in corpus.Instance, s corpus.Sentence) string {
	if written, ok := asWritten(in, s); ok && !c.wasTokens(in) {
		return written
	}
	return c.like(in.ReferenceText, s)
}

// asWritten returns the text of an instance's own answer or reference, if s is its tokens.
func asWritten(in corpus.Instance, s corpus.Sentence) (string, bool) {
	if len(in.Answers) > 0 && slices.Equal(s, in.Sentence) {
		return in.Answers[0], true
	}
	return in.ReferenceText, in.ReferenceText != "" && slices.Equal(s, in.Reference)
}

// WithText returns an instance that has its ordinary text, which is written from its tokens
// if the dataset has kept none.
func (c Convention) WithText(in corpus.Instance) corpus.Instance {
	if in.ReferenceText == "" {
		in.ReferenceText = c.Plain(in.Reference)
	}
	if in.Answers == nil && len(in.Sentence) > 0 {
		in.Answers = []string{c.Plain(in.Sentence)}
	}
	return in
}
