package editor

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/nn"
)

// A lexicon is what counting tells of the words of the training pairs. Words are folded.
type lexicon struct {
	total         int               // words in all sentences
	uses, asValue nn.Counts         // all uses of a word, and those as a value of the record
	types         map[string]string // the commonest type of each value that is no number
	shapes        map[string]string // of the values that have their own
	kinds         map[string]string // for each type, the type that names its entities
	paraphrases   map[string]bool
}

func fold(word string) string { return strings.ToLower(word) }

func isName(t corpus.Tuple) bool { return t.Value == t.Entity }

// tupleOf returns the first tuple whose value is the word, or none.
func tupleOf(x corpus.Record, word string) int {
	return slices.IndexFunc(x, func(t corpus.Tuple) bool { return strings.EqualFold(t.Value, word) })
}

func newLexicon(train []corpus.Instance) *lexicon {
	l := &lexicon{uses: nn.Counts{}, asValue: nn.Counts{}, shapes: map[string]string{}, paraphrases: findParaphrases(train)}
	types, kinds, before := tallies{}, tallies{}, tallies{}
	for _, in := range train {
		l.total += len(in.Sentence)
		previous := ""
		for _, word := range in.Sentence {
			word = fold(word)
			l.uses.Add(word)
			if i := tupleOf(in.Record, word); i != none && !corpus.IsNumber(word) {
				l.asValue.Add(word)
				types.add(word, in.Record[i].Type)
				before.add(word, previous)
			}
			previous = word
		}
		for _, t := range in.Record {
			if i := slices.IndexFunc(in.Record, func(name corpus.Tuple) bool { return isName(name) && name.Entity == t.Entity }); i != none {
				kinds.add(t.Type, in.Record[i].Type)
			}
		}
	}
	l.types, l.kinds = types.winners(), kinds.winners()
	for value, n := range l.asValue {
		switch word, times := before.commonest(value); {
		case n < 4*common:
		case !l.names(l.types[value]):
			l.shapes[value] = value
		case 2*times > n: // as "the" goes before a team's nickname, but not before its city
			l.shapes[value] = word
		}
	}
	return l
}

// names reports whether the values of a type are the names of entities.
func (l *lexicon) names(typ string) bool { return l.kinds[typ] == typ }

// shape is as much of a value as can matter to the words around it.
func (l *lexicon) shape(value string) string {
	switch {
	case value == "0" || value == "1":
		return value
	case corpus.IsNumber(value):
		return strings.Repeat("9", min(len(value), 3))
	}
	return l.shapes[fold(value)]
}

// rarity is a word's surprise, in nats, with no context.
func (l *lexicon) rarity(word string) float64 {
	return math.Log(float64(l.total+1) / float64(l.uses[fold(word)]+1))
}

// isValue reports whether a word other than a number is often a value, or is too rare
// to tell and is spelt like one.
func (l *lexicon) isValue(word string) bool {
	marked := func(r rune) bool { return r == '_' || unicode.IsUpper(r) || unicode.IsDigit(r) }
	uses := l.uses[fold(word)]
	return 3*l.asValue[fold(word)] > uses || uses < common && !corpus.IsNumber(word) && strings.ContainsFunc(word, marked)
}

// statesFact reports whether a word could make an output say what its record does not.
func (l *lexicon) statesFact(word string) bool { return l.isValue(word) || l.paraphrases[fold(word)] }

// findParaphrases returns the words that training uses mostly where some type's
// value is not given word for word, as with "children" for family_friendly.
func findParaphrases(train []corpus.Instance) map[string]bool {
	uses, unspoken, together := nn.Counts{}, nn.Counts{}, tallies{}
	for _, in := range train {
		var types, words []string
		for _, word := range in.Sentence {
			if tupleOf(in.Record, word) == none {
				words = append(words, fold(word))
			}
		}
		for _, t := range in.Record {
			if !slices.ContainsFunc(in.Sentence, func(word string) bool { return strings.EqualFold(t.Value, word) }) {
				types = append(types, t.Type)
			}
		}
		unspoken.Add(types...)
		slices.Sort(words)
		for _, word := range slices.Compact(words) {
			uses.Add(word)
			for _, typ := range types {
				together.add(word, typ)
			}
		}
	}
	const lift = 0.6 // of the way from the usual share to always
	found := map[string]bool{}
	for word, types := range together {
		for typ, n := range types {
			usual := float64(unspoken[typ]) / float64(len(train))
			if (float64(n)+usual)/float64(uses[word]+1) > usual+lift*(1-usual) {
				found[word] = true
			}
		}
	}
	return found
}
