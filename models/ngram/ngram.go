// Package ngram is a language model with interpolated Kneser–Ney smoothing (Chen
// and Goodman, 1999):
//
//	p(w | h) = (max(c(hw) − D, 0) + D · N₁₊(h·) · p(w | h′)) / c(h·)
//
// Here h′ is h without its first word, and N₁₊(h·) counts the distinct words after
// h. For the longest n-grams c counts occurrences, and for the others it counts
// distinct preceding words. The recursion ends in the uniform distribution over the
// training words, the end of a sentence, and one share for any unknown word.
package ngram

import (
	"math"
	"slices"
)

// A Model is safe for concurrent use.
type Model struct {
	words     map[string]wordID
	children  map[edge]gramID
	grams     []gram
	discounts []float64 // D, by the length of h
}

type wordID int32

const (
	unknown wordID = iota
	end
	firstWord
)

// A gramID is an index into Model.grams.
type gramID int32

const (
	empty gramID = iota // the history of unigrams
	start               // the history of a sentence's first word
)

// An edge leads from an n-gram to the one that is a word longer.
type edge struct {
	history gramID
	word    wordID
}

type gram struct {
	history gramID
	depth   int32 // the length of its history
	count   int32 // c
	// The next two describe it as a history.
	total     int32 // c(h·)
	followers int32 // N₁₊(h·)
}

// Train counts the n-grams of up to order words. It panics if order is below 1.
func Train[S ~[]string](order int, sentences []S) *Model {
	if order < 1 {
		panic("ngram: order must be at least 1")
	}
	m := &Model{words: map[string]wordID{}, children: map[edge]gramID{}, grams: make([]gram, start+1), discounts: make([]float64, order)}
	for _, sentence := range sentences {
		histories := m.opening()
		for _, token := range sentence {
			word, ok := m.words[token]
			if !ok {
				word = firstWord + wordID(len(m.words))
				m.words[token] = word
			}
			histories = m.observe(histories, word)
		}
		m.observe(histories, end)
	}
	m.summarise()
	return m
}

// opening returns the histories of a sentence's first word. Histories are always
// listed from the empty one to the longest, and have room for one more.
func (m *Model) opening() []gramID {
	return m.clip(append(make([]gramID, 0, len(m.discounts)+1), empty, start))
}

func (m *Model) clip(histories []gramID) []gramID {
	return histories[:min(len(histories), len(m.discounts))]
}

// observe counts a word after its histories, and turns them into the next word's.
func (m *Model) observe(histories []gramID, word wordID) []gramID {
	next := append(histories, empty)
	// The longest n-gram is counted each time, and each shorter one only when the
	// one that extends it to the left is new.
	counts := true
	for depth := len(histories) - 1; depth >= 0; depth-- {
		e := edge{histories[depth], word}
		id, seen := m.children[e]
		if !seen {
			id = gramID(len(m.grams))
			m.children[e] = id
			m.grams = append(m.grams, gram{history: e.history, depth: int32(depth)})
		}
		if counts {
			m.grams[id].count++
		}
		counts, next[depth+1] = !seen, id
	}
	return m.clip(next)
}

// summarise totals each history, and sets D = n₁ / (n₁ + 2n₂) for each length from
// the numbers of n-grams that were counted once and twice.
func (m *Model) summarise() {
	once, twice := make([]float64, len(m.discounts)), make([]float64, len(m.discounts))
	for _, g := range m.grams[start+1:] {
		m.grams[g.history].total += g.count
		m.grams[g.history].followers++
		switch g.count {
		case 1:
			once[g.depth]++
		case 2:
			twice[g.depth]++
		}
	}
	for depth := range m.discounts {
		// A tiny corpus must not give D = 0, which forbids new n-grams, or D = 1, which
		// forgets rare ones.
		n1, n2 := max(once[depth], 1), max(twice[depth], 1)
		m.discounts[depth] = n1 / (n1 + 2*n2)
	}
}

// LogProbs returns the natural log of the probability of each word of a sentence,
// and last that of its ending there. All are finite.
func (m *Model) LogProbs(sentence []string) []float64 {
	logs := make([]float64, len(sentence)+1)
	histories := m.opening()
	for i := range logs {
		word := end
		if i < len(sentence) {
			word = m.words[sentence[i]]
		}
		var p float64
		p, histories = m.predict(histories, word)
		logs[i] = math.Log(p)
	}
	return logs
}

// LogProb returns the sum of LogProbs.
func (m *Model) LogProb(sentence []string) float64 {
	sum := 0.0
	for _, l := range m.LogProbs(sentence) {
		sum += l
	}
	return sum
}

// predict returns the probability of a word after its histories, and those of the
// next word's histories that training saw.
func (m *Model) predict(histories []gramID, word wordID) (float64, []gramID) {
	p := 1 / float64(len(m.words)+int(firstWord))
	next := append(make([]gramID, 0, len(histories)+1), empty)
	for depth, id := range histories {
		h, d := m.grams[id], m.discounts[depth]
		if h.total == 0 {
			break // the model was trained on nothing
		}
		own := 0.0
		if child, seen := m.children[edge{id, word}]; seen {
			own = float64(m.grams[child].count) - d
			next = append(next, child)
		}
		p = (own + d*float64(h.followers)*p) / float64(h.total)
	}
	return p, m.clip(next)
}

// Score is the fluency of Jain et al.: −10 ÷ log₁₀ p, divided by a penalty for
// repeats, which here is words ÷ distinct words. It is at most 1, and 0 for no words.
func (m *Model) Score(sentence []string) float64 {
	if len(sentence) == 0 {
		return 0
	}
	distinct := 0
	for i, word := range sentence {
		if !slices.Contains(sentence[:i], word) {
			distinct++
		}
	}
	return min(-10*math.Ln10/m.LogProb(sentence), 1) * float64(distinct) / float64(len(sentence))
}
