package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/corpus"
)

// A piece is a word, a number or a mark. A token is one or more pieces.
type piece struct {
	text     string
	attached bool // to the piece before it, with no space between
}

const clitics = `n't|'s|'re|'ve|'ll|'d|'m`

var (
	piecePattern = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`\pL(?:\.\pL)+\b\.?`, // J.R., p.m.
		`(?:Mrs?|Ms|Dr|St|[JS]r|vs|Jan|Feb|Aug|Sept|Oct|Nov|Dec)\.`,
		`(?i:` + clitics + `)\b`,
		`\p{Sc}?\d+(?:[.:]\d+|,\d{3}\b)*[\pL\pN]*`, // £19.99, 1,200, 76ers
		`[\pL\pN\pM]+(?:'\pL+)*`,                   // O'Quinn, didn't
		`\.\.\.|--|''|` + "``",
		`.`,
	}, "|") + `)`)
	cliticEnding = regexp.MustCompile(`(?i)(?:` + clitics + `)$`)
	typography   = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "–", "-", "‑", "-")
)

func splitPieces(s string) []piece {
	fields := corpus.Fields(typography.Replace(s))
	pieces := make([]piece, 0, len(fields)+len(fields)/4)
	for _, field := range fields {
		for rest := field; rest != ""; {
			// An underscore ends a word, though not for the pattern's \b.
			text, _, _ := strings.Cut(rest, "_")
			if text == "" {
				text = "_"
			} else if strings.ContainsFunc(text, notAlphanumeric) { // Plain words need no pattern.
				text = piecePattern.FindString(text)
			}
			if strings.Contains(text, "'") {
				if at := cliticEnding.FindStringIndex(text); at != nil && at[0] > 0 {
					text = text[:at[0]]
				}
			}
			pieces = append(pieces, piece{text, len(rest) < len(field)})
			rest = rest[len(text):]
		}
	}
	return pieces
}

func notAlphanumeric(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }

func (p piece) isLink() bool { return p.text == "-" || p.text == "_" }

func (p piece) isWord() bool {
	return strings.TrimFunc(p.text, notAlphanumeric) != "" && p.text[0] != '\''
}

func capitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}
