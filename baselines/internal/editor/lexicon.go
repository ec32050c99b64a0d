package editor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/nn"
)

// A lexicon is what counting tells of the words of the training pairs. Words are folded.
type lexicon struct {
	uses, asValue        nn.Counts         // all uses of a word, and those as a value of the record
	types                map[string]string // the commonest type of each value that is no number
	shapes               map[string]string // of the values that have their own
	kinds                map[string]string // for each type, the type that names its entities
	paraphrases, plurals map[string]bool
	idioms               map[string]string // the number that a word is always used with, as in "starting 5"
	spellings            map[string]string // the commonest, away from the start of a sentence
}

func fold(word string) string { return strings.ToLower(word) }

func isName(t corpus.Tuple) bool { return t.Value == t.Entity }

// tupleOf returns the first tuple whose value is the word, or none.
func tupleOf(x corpus.Record, word string) int {
	return slices.IndexFunc(x, func(t corpus.Tuple) bool { return strings.EqualFold(t.Value, word) })
}

func newLexicon(train []corpus.Instance) *lexicon {
	l := &lexicon{uses: nn.Counts{}, asValue: nn.Counts{}, shapes: map[string]string{}, paraphrases: findParaphrases(train), plurals: findPlurals(train), idioms: findIdioms(train)}
	types, kinds, before, after, spellings := tallies{}, tallies{}, tallies{}, tallies{}, tallies{}
	for _, in := range train {
		previous := ""
		for at, word := range in.Sentence {
			if !endsSentence(previous) {
				spellings.add(fold(word), word)
			}
			word = fold(word)
			l.uses.Add(word)
			if i := tupleOf(in.Record, word); i != none && !corpus.IsNumber(word) {
				l.asValue.Add(word)
				types.add(word, in.Record[i].Type)
				before.add(word, neighbour(in, at-1))
				after.add(word, neighbour(in, at+1))
			}
			previous = word
		}
		for _, t := range in.Record {
			if i := slices.IndexFunc(in.Record, func(name corpus.Tuple) bool { return isName(name) && name.Entity == t.Entity }); i != none {
				kinds.add(t.Type, in.Record[i].Type)
			}
		}
	}
	l.types, l.kinds, l.spellings = types.winners(), kinds.winners(), spellings.winners()
	l.findShapes(before, after)
	return l
}

// neighbour is a word of a training sentence, or just a space for any value.
func neighbour(in corpus.Instance, at int) string {
	switch {
	case at < 0 || at == len(in.Sentence):
		return ""
	case tupleOf(in.Record, in.Sentence[at]) != none:
		return " "
	}
	return plainArticle(fold(in.Sentence[at]))
}

// findShapes gives one shape to the values of a type that have the same words beside them. The commonest
// has the empty one, as new values do.
func (l *lexicon) findShapes(before, after tallies) {
	const leastUses = 100
	leaders, values := map[string][]string{}, l.asValue.Vocabulary(0, 4*common)
	for id := 1; id < values.Len(); id++ {
		value := values.Token(id)
		typ := l.types[value]
		if l.names(typ) {
			// "the" goes before a team's nickname, but not before its city.
			if word, times := before.commonest(value); 2*times > l.asValue[value] && strings.TrimSpace(word) != "" {
				l.shapes[value] = word
			}
			continue
		}
		if l.asValue[value] < leastUses { // Its neighbours would differ by chance.
			continue
		}
		like := slices.IndexFunc(leaders[typ], func(other string) bool {
			return min(before.overlap(value, other), after.overlap(value, other)) > leastOverlap
		})
		if like == none {
			like, leaders[typ] = len(leaders[typ]), append(leaders[typ], value)
		}
		if like > 0 {
			l.shapes[value] = leaders[typ][like]
		}
	}
}

// names reports whether the values of a type are the names of entities.
func (l *lexicon) names(typ string) bool { return l.kinds[typ] == typ }

// shape is as much of a value as can matter to the words around it.
func (l *lexicon) shape(t corpus.Tuple) string {
	if t.Value == "1" && l.plurals[t.Type] {
		return t.Value
	}
	return l.shapes[fold(t.Value)]
}

// findPlurals returns the types whose next word changes when the number is 1.
func findPlurals(train []corpus.Instance) map[string]bool {
	after, plurals := tallies{}, map[string]bool{}
	for _, in := range train {
		for _, t := range in.Record {
			if at := slices.Index(in.Sentence, t.Value); at != none && corpus.IsNumber(t.Value) {
				after.add(fmt.Sprint(t.Type, " ", t.Value == "1"), neighbour(in, at+1))
				plurals[t.Type] = false
			}
		}
	}
	for typ := range plurals {
		plurals[typ] = after.overlap(typ+" true", typ+" false") < leastOverlap
	}
	return plurals
}

// leastOverlap is that of the neighbours of two values that are worded alike.
const leastOverlap = 0.55

// magnitude is as much of a number as can matter to what is said of it.
func magnitude(number string) string {
	if number == "0" || number == "1" {
		return number
	}
	return strings.Repeat("9", min(len(number), 3))
}

// inside returns a word as it is written away from the start of a sentence.
func (l *lexicon) inside(word string) string { return cmp.Or(l.spellings[fold(word)], word) }

// isProper reports whether a word of several letters is written with one capital even there.
func (l *lexicon) isProper(word string) bool {
	word = l.inside(word)
	return utf8.RuneCountInString(word) > 1 && word != fold(word) && word == corpus.Capital(fold(word))
}

// isValue reports whether a word other than a number is often a value, or is too rare
// to tell and is spelt like one.
func (l *lexicon) isValue(word string) bool {
	marked := func(r rune) bool { return r == '_' || unicode.IsUpper(r) || unicode.IsDigit(r) }
	uses := l.uses[fold(word)]
	return 3*l.asValue[fold(word)] > uses || uses < common && !corpus.IsNumber(word) && strings.ContainsFunc(word, marked)
}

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
		for _, t := range in.Record.Literal() {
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

// sidesOf returns the word before a number and the word after it, each marked with its side.
func sidesOf(s corpus.Sentence, at int) (sides []string) {
	if at > 0 {
		sides = append(sides, fold(s[at-1])+" ")
	}
	if at+1 < len(s) {
		sides = append(sides, " "+fold(s[at+1]))
	}
	return sides
}

func findIdioms(train []corpus.Instance) map[string]string {
	uses, numbers := nn.Counts{}, tallies{}
	for _, in := range train {
		for at, word := range in.Sentence {
			if !corpus.IsNumber(word) {
				continue
			}
			for _, side := range sidesOf(in.Sentence, at) {
				uses.Add(side)
				numbers.add(side, word)
			}
		}
	}
	idioms := map[string]string{}
	for side := range numbers {
		if number, n := numbers.commonest(side); number != "1" && n >= 4*common && 4*n > 3*uses[side] {
			idioms[side] = number
		}
	}
	return idioms
}

// isIdiom reports whether a number is part of a set phrase, and so no statistic.
func (l *lexicon) isIdiom(s corpus.Sentence, at int) bool {
	return !l.paraphrases[s[at]] && slices.ContainsFunc(sidesOf(s, at), func(side string) bool { return l.idioms[side] == s[at] })
}
