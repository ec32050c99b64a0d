package text

import (
	"regexp"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

var (
	closing = regexp.MustCompile(`^(?i:[.,;:!?%)\]]+|''|` + clitics + `)$`)
	opening = regexp.MustCompile("^(?:[(\\[#]|\\p{Sc}|``)$")
)

// Plain writes tokens as ordinary text: marks join their words, and underscores
// become spaces.
func (c Convention) Plain(s corpus.Sentence) string {
	var b strings.Builder
	space, quote := false, ""
	for i, token := range s {
		before, after := !closing.MatchString(token), !opening.MatchString(token)
		switch {
		case token == "/", token == "-" && c.SplitHyphens:
			before, after = false, false
		case token == quote:
			before, quote = false, ""
		case token == "'" && i > 0 && strings.HasSuffix(s[i-1], "s"): // the Lakers' bench
			before = false
		case token == `"`, token == "'":
			after, quote = false, token
		case token == "``", token == "''":
			token = `"`
		}
		if space && before {
			b.WriteByte(' ')
		}
		b.WriteString(strings.ReplaceAll(token, "_", " "))
		space = after
	}
	return b.String()
}
