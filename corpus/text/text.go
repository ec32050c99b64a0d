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

// A Convention settles the choices in which datasets differ. The zero value is that
// of the paper's Restaurant Reviews, and its NBA Reports set both.
type Convention struct {
	// SplitHyphens writes "102 - 98" and "25 - point". A word that starts with a
	// capital, such as "All-Star", stays whole.
	SplitHyphens bool
	// Digits writes number words as digits, so that they equal a record's values.
	Digits bool
}

// A Tokenizer follows one convention, and knows values that must stay one token.
// It is safe for concurrent use.
type Tokenizer struct {
	Convention
	lexicons []*lexicon // the latest first
}

// For returns the tokenizer of a dataset. It knows the values of the training split,
// and follows the habits of its sentences.
func For(d *corpus.Dataset) Tokenizer {
	var values []string
	var split, whole, digits, words int
	seen := map[string]bool{}
	for _, in := range d.Train {
		for _, t := range in.Record {
			if !seen[t.Value] {
				seen[t.Value], values = true, append(values, t.Value)
			}
		}
		for i, token := range in.Sentence {
			switch _, n := numberAt(in.Sentence[i:]); {
			case seen[token] && !corpus.IsNumber(token): // A value tells nothing of the habits.
			case token == "-":
				split++
			case strings.Contains(token, "-") && !capitalised(token):
				whole++
			case corpus.IsNumber(token):
				digits++
			case n > 0:
				words++
			}
		}
	}
	// Text that is left alone has far more than one number word to fifty numbers.
	return Tokenizer{Convention: Convention{SplitHyphens: split > whole, Digits: digits > 50*words}}.With(values...)
}

// With returns a tokenizer that also knows the values, written with spaces or with
// underscores. It finds them whatever their case and hyphens, and prefers them to
// equal ones that t knows. Its cost does not depend on how many t knows.
func (t Tokenizer) With(values ...string) Tokenizer {
	t.lexicons = append([]*lexicon{newLexicon(values)}, t.lexicons...)
	return t
}

// Token writes a value, type or entity as one token: "city centre" as city_centre.
func Token(value string) string { return strings.Join(corpus.Fields(value), "_") }

// Tokens splits ordinary text into tokens. Text that is already split stays as it is.
func (t Tokenizer) Tokens(s string) corpus.Sentence {
	var sentence corpus.Sentence
	for rest := splitPieces(s); len(rest) > 0; {
		token, n := t.valueAt(rest)
		if n == 0 {
			token, n = t.wordAt(rest)
		}
		sentence, rest = append(sentence, token), rest[n:]
	}
	if t.Digits {
		return withDigits(sentence)
	}
	return sentence
}

// valueAt returns the longest known value that the pieces start with, and how many
// of them it takes.
func (t Tokenizer) valueAt(pieces []piece) (value string, n int) {
	for _, l := range t.lexicons {
		if v, length := l.longest(pieces); length > n {
			value, n = v, length
		}
	}
	// The start of a longer name, such as Blue_Spice_Two, is no value.
	if n > 0 && n < len(pieces) && pieces[n].text == "_" && pieces[n].attached {
		return "", 0
	}
	return value, n
}

// wordAt returns the word that the pieces start with, and how many of them it takes.
func (t Tokenizer) wordAt(pieces []piece) (string, int) {
	if !pieces[0].isWord() {
		return pieces[0].text, 1
	}
	var word strings.Builder
	word.WriteString(pieces[0].text)
	hyphens, n := !t.SplitHyphens || capitalised(pieces[0].text), 1
	for ; n+1 < len(pieces); n += 2 {
		link, next := pieces[n], pieces[n+1]
		if !link.isLink() || !link.attached || !next.attached || !next.isWord() {
			break
		}
		if link.text == "-" {
			if _, known := t.valueAt(pieces[n+1:]); !hyphens || known > 0 {
				break
			}
		}
		word.WriteString(link.text + next.text)
	}
	return word.String(), n
}
