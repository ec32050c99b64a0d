package probe

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/corpus"
)

var (
	auxiliaries = []string{"is", "are", "was", "were"}
	denials     = []string{"not", "n't", "no", "never"}
	subjects    = []string{"It", "he", "He", "she", "She", "they", "They"}
	// beforeVerbs are the words, other than subjects and values, that a clause's verb follows.
	beforeVerbs = []string{"it", "and", "but", "that", "which", "who", "also", ")"}
)

// grammar is what some sentences show of their language.
type grammar struct {
	counts, afterSubject map[string]int
	// idioms counts the two words after each denial, as in "not a family_friendly pub", which is still a pub.
	idioms map[[2]string]int
}

func learnGrammar(sentences []corpus.Sentence) grammar {
	g := grammar{map[string]int{}, map[string]int{}, map[[2]string]int{}}
	for _, s := range sentences {
		for i, token := range s {
			if g.counts[token]++; i > 0 && slices.Contains(subjects, s[i-1]) {
				g.afterSubject[token]++
			}
			if slices.Contains(denials, token) && i+2 < len(s) {
				g.idioms[[2]string(s[i+1:])]++
			}
		}
	}
	return g
}

// isVerb goes by a word's ending, and by its place after a pronoun.
func (g grammar) isVerb(word string) bool {
	return g.afterSubject[word] > 1 && len(word) > 2 && word != "does" && (strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ed") || word == "had")
}

// stem returns the bare form of a verb, if the sentences have it.
func (g grammar) stem(verb string) string {
	if verb == "has" || verb == "had" {
		return "have"
	}
	for _, stem := range []string{verb[:len(verb)-1], verb[:len(verb)-2]} {
		if g.counts[stem] > 1 {
			return stem
		}
	}
	return ""
}

// isName reports whether a value has several words and starts with a capital.
func isName(value string) bool {
	first, _ := utf8.DecodeRuneInString(value)
	return unicode.IsUpper(first) && strings.Contains(value, "_")
}

// A Negation is a sentence with one or all of its verbs denied.
type Negation struct {
	Sentence corpus.Sentence
	// Denied marks each token that follows a denial in its clause.
	Denied []bool
	// Whole says that no verb is left as it was.
	Whole bool
}

// Negate returns the zero Negation for a sentence that has no verb to deny.
func (m *Maker) Negate(x corpus.Record, y corpus.Sentence) Negation {
	values := x.Values()
	verbs := where(y, func(i int) bool {
		return i > 0 && (slices.Contains(auxiliaries, y[i]) ||
			m.isVerb(y[i]) && (slices.Contains(subjects, y[i-1]) || slices.Contains(beforeVerbs, y[i-1]) || slices.Contains(values, y[i-1])))
	})
	chosen := slices.DeleteFunc(slices.Clone(verbs), func(i int) bool { return !m.canDeny(y[i+1:]) })
	if len(chosen) == 0 {
		return Negation{}
	}
	if m.rng.IntN(2) == 0 {
		chosen = []int{pick(m, chosen)}
	}
	n, denied := Negation{Whole: len(chosen) == len(verbs)}, false
	for i, token := range y {
		words := y[i : i+1]
		if slices.Contains(verbs, i) || isStop(token) {
			if denied = slices.Contains(chosen, i); denied {
				words = m.deny(token)
			}
		}
		n.Sentence, n.Denied = append(n.Sentence, words...), append(n.Denied, slices.Repeat([]bool{denied}, len(words))...)
	}
	return n
}

// canDeny refuses to deny twice, or in a way that people use to mean something else.
func (m *Maker) canDeny(rest corpus.Sentence) bool {
	isDenial := func(token string) bool {
		first, _, _ := strings.Cut(token, "_")
		return slices.Contains(denials, first)
	}
	return len(rest) >= 2 && !slices.ContainsFunc(rest[:2], isDenial) && m.idioms[[2]string(rest)] < 3
}

func (m *Maker) deny(verb string) corpus.Sentence {
	if slices.Contains(auxiliaries, verb) {
		return append(corpus.Sentence{verb}, m.words(m.wording.afterAuxiliary)...)
	}
	switch stem := m.stem(verb); {
	case stem == "" || m.rng.IntN(3) == 0:
		return append(m.words(m.wording.beforeVerb), verb)
	case strings.HasSuffix(verb, "s"):
		return append(m.words(m.wording.beforePresent), stem)
	default:
		return append(m.words(m.wording.beforePast), stem)
	}
}
