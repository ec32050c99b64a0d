// Package text turns ordinary text into a dataset's tokens, and back.
//
//	t := text.For(dataset).With("Blue Spice")
//	y := t.Tokens("Blue Spice isn't family-friendly.") // Blue_Spice is n't family_friendly .
//	t.Plain(y)                                         // Blue Spice isn't family friendly.
package text

import (
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// A Tokenizer follows one convention, and knows values that must stay one token.
// It is safe for concurrent use.
type Tokenizer struct {
	Convention
	lexicons []*lexicon // the latest first
}

// With returns a tokenizer that also knows the values, written with spaces or with
// underscores. It finds them whatever their case, hyphens and accents, and prefers them to
// equal ones that t knows. Its cost does not depend on how many t knows.
func (t Tokenizer) With(values ...string) Tokenizer {
	t.lexicons = append([]*lexicon{newLexicon(values)}, t.lexicons...)
	return t
}

// Token writes a value, type or entity as one token: "city centre" as city_centre.
func Token(value string) string { return strings.Join(corpus.Fields(value), "_") }

// Tokens splits ordinary text into tokens. Text that it has split stays as it is.
func (t Tokenizer) Tokens(s string) corpus.Sentence {
	return t.split(s, func(string) bool { return false })
}

// split leaves whole each field that is a token already, unless it holds a value.
func (t Tokenizer) split(s string, isToken func(field string) bool) corpus.Sentence {
	var sentence corpus.Sentence
	for rest := splitPieces(s); len(rest) > 0; {
		token, n := t.tokenAt(rest)
		if field := rest[0].field; field != token && isToken(field) {
			if whole := t.valueless(rest); whole > 0 {
				token, n = field, whole
			}
		}
		sentence, rest = append(sentence, token), rest[n:]
	}
	if t.Digits {
		return t.withDigits(sentence)
	}
	return sentence
}

// valueless counts the pieces of the field that they start with, or is 0 if a value starts in it.
func (t Tokenizer) valueless(pieces []piece) (n int) {
	for ; n == 0 || n < len(pieces) && pieces[n].attached; n++ {
		if _, length := t.valueAt(pieces[n:]); length > 0 {
			return 0
		}
	}
	return n
}

// tokenAt returns the token that the pieces start with, and how many of them it takes.
// A value inside a longer word, as in non-family_friendly, is no token of its own.
func (t Tokenizer) tokenAt(pieces []piece) (string, int) {
	token, n := t.valueAt(pieces)
	isValue := n > 0
	if !isValue {
		if token, n = pieces[0].text, 1; !pieces[0].isWord() {
			return token, n
		}
	}
	for name := n > 1; n+1 < len(pieces); {
		link, next := pieces[n], pieces[n+1]
		if !link.isLink() || !link.attached || !next.attached || !next.isWord() {
			break
		}
		part, length := t.valueAt(pieces[n+1:])
		if link.text == "-" && t.SplitHyphens && (!capitalised(token) || name || length > 1 || isValue && !capitalised(next.text)) {
			break
		}
		if length == 0 {
			part, length = next.text, 1
		}
		token, n = token+link.text+part, n+1+length
	}
	return token, n
}

// valueAt returns the longest known value that the pieces start with, and how many of them
// it takes. Where the latest values make up a longer one, as Portland and Trail_Blazers do, they stay apart.
func (t Tokenizer) valueAt(pieces []piece) (value string, n int) {
	for i, l := range t.lexicons {
		if v, length := l.longest(pieces); length > n && (i == 0 || !t.lexicons[0].tiles(pieces[:length])) {
			value, n = v, length
		}
	}
	return value, n
}
