// Package synonyms is the sampler of "Unsupervised Controllable Text Formalization":
// it redraws the words of a sentence from their synonyms in WordNet.
package synonyms

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/english/wordnet"
	"github.com/ctrltext/ctrltext/models/internal/vectors"
	"github.com/ctrltext/ctrltext/models/ngram"
	"github.com/ctrltext/ctrltext/models/reward"
)

// A Thesaurus finds the words that can stand for those of a sentence. It is safe
// for concurrent use.
type Thesaurus struct {
	lexicon *wordnet.Lexicon
	tagger  *tagger
	model   *ngram.Model
	space   vectors.Space
	counts  map[string]int // in the general text
	names   map[string]bool
}

// For returns the thesaurus of a language.
var For = corpus.PerLanguage(func(l *corpus.Language) *Thesaurus {
	text := l.Text()
	t := &Thesaurus{lexicon: l.Lexicon(), model: reward.Model(l), space: reward.Space(l), counts: map[string]int{}, names: findNames(text)}
	words := reward.Words(text)
	for _, s := range words {
		for _, word := range s {
			t.counts[word]++
		}
	}
	t.tagger = newTagger(t.lexicon, words, t.counts)
	return t
})

// A Swap puts a longer word in the place of one token.
type Swap struct {
	At   int
	Word string
	Gain int // characters
	// Trust is higher the likelier the sentence is to keep its meaning and grammar.
	Trust float64
}

// Swaps returns those that a sentence allows, the most trusted first.
func (t *Thesaurus) Swaps(s corpus.Sentence) (swaps []Swap) {
	words := s.Lower()
	for i, fixed := range t.fixed(s, words) {
		if fixed {
			continue
		}
		word, r := words[i], t.tagger.read(words, i)
		shared := t.synonyms(r.Form)
		if len(shared) == 0 {
			continue
		}
		fit := t.fit(words, i, word)
		for _, other := range slices.Sorted(maps.Keys(shared)) {
			gain := utf8.RuneCountInString(other) - utf8.RuneCountInString(word)
			if gain <= 0 || respells(other, word) || !agrees(at(words, i-1), other) {
				continue
			}
			alike := 0.1 + max(t.space.Relatedness([]string{word}, []string{other}), 0)
			trust := r.chance * shared[other] * alike * alike * math.Exp(min(t.fit(words, i, other)-fit, 0)/2)
			swaps = append(swaps, Swap{i, InCaseOf(s[i], other), gain, trust})
		}
	}
	slices.SortStableFunc(swaps, func(a, b Swap) int { return cmp.Compare(b.Trust, a.Trust) })
	return swaps
}

// synonyms returns the words with the same inflection that share a meaning with a
// form. Each is weighed by the chances that the writer meant that sense, and that a
// reader will take the new word in it.
func (t *Thesaurus) synonyms(f wordnet.Form) map[string]float64 {
	const nearShare = 0.015 // of a true synonym's weight
	senses, shared := t.lexicon.Senses(f.Lemma), map[string]float64{}
	total := totalWeight(senses)
	offer := func(sense *wordnet.Sense, synset *wordnet.Synset, share float64) {
		for _, other := range synset.Senses {
			if synset.Marked || other.Name || other.Text == f.Text || f.Class == wordnet.Verb && other.Frames&sense.Frames == 0 {
				continue
			}
			form := wordnet.Form{Lemma: other.Lemma, Inflection: f.Inflection}
			if word, ok := t.lexicon.Spell(form); ok && t.usable(word) {
				meant, taken := weight(sense)/total, t.chanceOf(word, form)*weight(other)/totalWeight(t.lexicon.Senses(other.Lemma))
				shared[word] += share * math.Pow(meant, 1.5) * math.Pow(taken, 0.75)
			}
		}
	}
	for _, sense := range senses {
		if sense.Name {
			continue
		}
		offer(sense, sense.Synset, 1)
		for _, near := range sense.Synset.Near {
			offer(sense, near, nearShare)
		}
	}
	return shared
}

// chanceOf returns the chance that a word is a form, out of context.
func (t *Thesaurus) chanceOf(word string, f wordnet.Form) float64 {
	for _, r := range readings(t.lexicon, word) {
		if r.Form == f {
			return r.chance
		}
	}
	return 0
}

// respells says whether a word is another with one letter more, as "colour" is.
func respells(long, short string) bool {
	for i := range long {
		if long[:i]+long[i+1:] == short {
			return true
		}
	}
	return false
}

// usable keeps out words that the general text lacks, and with them any misspelt inflection.
func (t *Thesaurus) usable(word string) bool {
	return t.counts[word] > 0 && !t.names[word] && !functionWords[word] && !strings.ContainsFunc(word, notLetter)
}

// agrees says whether a word can follow another, which may be "a" or "an".
func agrees(before, word string) bool {
	if before != "a" && before != "an" {
		return true
	}
	// The spelling of these does not tell how they sound.
	if word[0] == 'u' || word[0] == 'h' || strings.HasPrefix(word, "eu") {
		return false
	}
	return strings.Contains("aeio", word[:1]) == (before == "an")
}

// fit returns the log probability of the stretch of a sentence that word i affects,
// with another word there. Formal words are rarer, so half of rarity is forgiven.
func (t *Thesaurus) fit(words corpus.Sentence, i int, word string) float64 {
	const reach = reward.Order - 1
	start := max(i-reach, 0)
	stretch := slices.Clone(words[start:min(i+reach+1, len(words))])
	stretch[i-start] = word
	return t.model.LogProb(stretch.Words()) - 0.5*math.Log(float64(t.counts[word]+1))
}
