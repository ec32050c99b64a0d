package text

import (
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// A Convention settles the choices in which datasets differ. The zero value is that
// of the paper's Restaurant Reviews, and its NBA Reports set the first two.
type Convention struct {
	// SplitHyphens writes "102 - 98" and "25 - point". A word that starts with a
	// capital, such as "All-Star", stays whole.
	SplitHyphens bool
	// Digits writes number words as digits, so that they equal a record's values.
	Digits bool
	// Pairs also writes "a pair of steals" as "2 steals".
	Pairs bool
	// Underscores are part of the text, where there are no values for them to join.
	Underscores bool
}

// Rewriting is the convention of every dataset of that task.
var Rewriting = Convention{Underscores: true}

// ConventionOf returns the convention that the sentences of some instances follow.
func ConventionOf(task corpus.Task, instances []corpus.Instance) Convention {
	if task == corpus.Rewrite {
		return Rewriting
	}
	var split, whole, digits, words, pairs int
	for _, in := range instances {
		for i, token := range in.Sentence {
			switch {
			case corpus.IsNumber(token):
				digits++
			case slices.ContainsFunc(in.Record, func(t corpus.Tuple) bool { return t.Value == token }): // A value tells nothing of habits.
			case token == "-":
				split++
			case strings.Contains(token, "-") && !capitalised(token):
				whole++
			case isPair(in.Sentence[i:]):
				pairs++
			default:
				if _, n := numberAt(in.Sentence[i:]); n > 0 {
					words++
				}
			}
		}
	}
	// Text that is left alone has far more than one number word to fifty numbers.
	inDigits := digits > 50*words
	return Convention{SplitHyphens: split > whole, Digits: inDigits, Pairs: inDigits && pairs == 0}
}
