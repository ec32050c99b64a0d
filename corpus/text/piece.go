package text

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/ctrltext/ctrltext/corpus"
)

// A piece is a word, a number or a mark. A token is one or more pieces.
type piece struct {
	text     string
	key      string // see keyOf
	attached bool   // to the piece before it, with no space between
	// field is all that was written up to the next space, unless the piece is attached.
	field string
}

const clitics = `n't|'s|'re|'ve|'ll|'d|'m`

var (
	piecePattern = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`\pL(?:\.\pL)+\b\.?`, // J.R., p.m.
		`\pL(?:\+\+|#)`,      // C++
		`<\pL+>`,             // <unk>
		`(?:Mrs?|Ms|Dr|St|[JS]r|vs|Jan|Feb|Aug|Sept|Oct|Nov|Dec)\.`,
		`(?i:` + clitics + `)\b`,
		`\p{Sc}?\d+(?:[.:,]\d+)*[\pL\pN]*`, // £19.99, 1,200, 76ers
		`[\pL\pN\pM]+(?:'\pL+)*`,           // O'Quinn, didn't
		`\.\.\.|--|''|` + "``",
		`.`,
	}, "|") + `)`)
	cliticEnding = regexp.MustCompile(`(?i)(?:` + clitics + `)+$`)
	// hasEnding finds what ordinary text joins to the end of a word.
	hasEnding = regexp.MustCompile(`(?i).(?:[.,;:!?)'"]|` + clitics + `)$`)
	// signed finds a minus or a point that starts a number, as in -3 and .500.
	signed = regexp.MustCompile(`^[-.]\d`)

	dashes      = []string{"’", "'", "–", "-", "‑", "-", "−", "-"}
	typography  = strings.NewReplacer(append(dashes, "‘", "'", "“", `"`, "”", `"`)...)
	apostrophes = strings.NewReplacer(dashes...)
)

// straighten makes marks plain, but for the quotes of a text that opens them low: there “ closes.
func straighten(s string) string {
	if strings.ContainsAny(s, "„‚") {
		return apostrophes.Replace(s)
	}
	return typography.Replace(s)
}

func splitPieces(s string) []piece {
	fields := corpus.Fields(s)
	pieces, straight := make([]piece, 0, 2*len(fields)), fields
	if !isASCII(s) {
		straight = corpus.Fields(straighten(s))
	}
	for f, field := range straight {
		written := fields[f]
		for rest := field; rest != ""; written = "" {
			done := field[:len(field)-len(rest)]
			text := firstPiece(rest, strings.Trim(done, `(["'=:—`) == "")
			pieces = append(pieces, piece{text, keyOf(text), done != "", written})
			rest = rest[len(text):]
		}
	}
	return pieces
}

// firstPiece cuts one from the rest of a field. Only at its start is a hyphen a minus.
func firstPiece(rest string, atStart bool) string {
	// An underscore ends a word, though not for the pattern's \b.
	text, _, _ := strings.Cut(rest, "_")
	switch {
	case text == "":
		return "_"
	case len(text) == 1, !strings.ContainsFunc(text, notAlphanumeric): // Plain words need no pattern.
		return text
	case atStart && signed.MatchString(text):
		return text[:1] + piecePattern.FindString(text[1:])
	}
	if text = piecePattern.FindString(text); strings.Contains(text, "'") {
		if at := cliticEnding.FindStringIndex(text); at != nil && at[0] > 0 {
			return text[:at[0]]
		}
	}
	return text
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

// keyOf is the same for the spellings of a piece: A.J. and aj, Café and cafe, 1,200.0 and 1200.
func keyOf(text string) string {
	switch {
	case len(text) == 1 || isASCII(text) && !strings.ContainsAny(text, ".,"):
		return strings.ToLower(text)
	case corpus.IsQuantity(text):
		number := strings.ReplaceAll(text, ",", "")
		if whole, fraction, ok := strings.Cut(number, "."); ok && fraction != "000" { // Three zeros could be thousands.
			number = strings.TrimSuffix(cmp.Or(whole, "0")+"."+strings.TrimRight(fraction, "0"), ".")
		}
		return number
	case strings.ContainsAny(text, "0123456789"):
		return strings.ToLower(text)
	}
	return strings.Map(func(r rune) rune {
		if r == '.' || '\u0300' <= r && r <= '\u036f' { // the accents of Latin, Greek and Cyrillic letters
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

func isASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
}
