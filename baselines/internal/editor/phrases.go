package editor

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

const (
	longestPhrase = 8
	mostPhrases   = 3000
)

// A phrase is what an edit may put in a gap.
type phrase struct {
	Tokens template
	// Allowance is how much less likely it may be than a deletion, in nats. There are many ways to state a
	// thing, and the record has already settled that it is stated, however rare it is.
	Allowance float64
}

// A key is the ids of a phrase, each plus one, and then zeros.
type key [longestPhrase]int32

func keyOf(t template) (k key) {
	for i, w := range t {
		k[i] = int32(w.ID + 1)
	}
	return k
}

// borrowed is a template for use in another sentence, whose slots are no longer their author's values.
func (m *model) borrowed(t template) template {
	t = slices.Clone(t)
	for i, w := range t {
		if t[i].Text = ""; w.Type == "" {
			t[i].Text = m.lexicon.inside(w.Text)
		}
	}
	return t
}

// mayInsert refuses a word that would say something of its own, such as the name of a day, unless a claim watches over it.
func (m *model) mayInsert(t template, at int, watched map[pair]bool) bool {
	w := t[at]
	return w.ID > reservedID && !t.isStale(at) && (w.Type != "" || !m.lexicon.isProper(w.Text) || watched[pair{anyToken, w.ID}])
}

// findPhrases returns nothing at all, and then the commonest of: the pieces that state something and that a
// sentence can do without, a slot with a word beside it, and single tokens. A rare slot gets more than its share.
func (m *model) findPhrases(templates []template) []phrase {
	const least, fairness, wordings = 3, 0.6, 2.5
	signs, watched := impliedIn(m.Claims)
	counts, examples, uses, total := map[key]float64{}, map[key]template{}, map[int]float64{}, 0.0
	for _, t := range templates {
		ids := t.ids()
		for start, first := range t {
			uses[cmp.Or(first.Slot, first.ID)]++
			total++
			slots, signed := 0, false
			for end := start + 1; end <= min(len(t), start+longestPhrase) && m.mayInsert(t, end-1, watched); end++ {
				pairs, n := t.pairsAt(end-1), end-start
				if signed = signed || signs[pairs[1]] || signs[pairs[0]] && n > 1; t[end-1].Type != "" {
					slots++
				}
				if n == 1 || n == 2 && slots == 1 || (slots > 0 || signed) && m.Joins.unseen(ids, gap{start, end}, nil) == 0 {
					counts[keyOf(t[start:end])]++
					examples[keyOf(t[start:end])] = t[start:end]
				}
			}
		}
	}
	maps.DeleteFunc(counts, func(_ key, n float64) bool { return n < least })
	rarities := map[key]float64{}
	for k := range counts {
		t := examples[k]
		hasSlots := slices.ContainsFunc(t, token.isSlot)
		for _, w := range t {
			if w.isSlot() || !hasSlots && len(t) > 1 {
				rarities[k] = max(rarities[k], math.Log(total/uses[cmp.Or(w.Slot, w.ID)]))
			}
		}
		counts[k] *= math.Exp(fairness * cmp.Or(rarities[k], math.Log(total/float64(len(templates)))))
	}
	keys := slices.SortedFunc(maps.Keys(counts), func(a, b key) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), slices.Compare(a[:], b[:])) })
	phrases := []phrase{{}}
	for _, k := range keys[:min(len(keys), mostPhrases)] {
		p := phrase{Tokens: m.borrowed(examples[k])}
		if rarities[k] > 0 {
			p.Allowance = wordings + rarities[k]/2
		}
		phrases = append(phrases, p)
	}
	return phrases
}

// An example has the most usual training sentences for some slots and implied values. A search may start from them.
type example struct {
	Templates []template
	Slots     []int
	Implied   []trait
}

func (m *model) findExamples(templates []template, train []corpus.Instance) (examples []example) {
	const most = 8
	_, watched := impliedIn(m.Claims)
	places := map[string]int{}
	for i, t := range templates {
		e, fit := example{}, len(t) > 0 && endsSentence(t[len(t)-1].Text)
		var contents []string
		for at, w := range t {
			if fit = fit && m.mayInsert(t, at, watched); w.isSlot() {
				e.Slots, contents = append(e.Slots, w.Slot), append(contents, m.vocabulary.Token(w.ID))
			}
		}
		for _, found := range traitsOf(train[i].Record) {
			if corpus.IsImplied(found.Value) {
				e.Implied, contents = append(e.Implied, found), append(contents, found.Type+found.Value)
			}
		}
		slices.Sort(contents)
		content := strings.Join(contents, "\n")
		// A fact that has no slot is there in other words, which would be carried over.
		hasNoSlot := func(f fact) bool {
			return !slices.ContainsFunc(t, func(w token) bool { return w.Type == f.Type && w.Text == f.Value })
		}
		if !fit || slices.ContainsFunc(factsOf(train[i].Record), hasNoSlot) || m.Joins.isUnique(t) {
			continue
		}
		if _, ok := places[content]; !ok {
			places[content], examples = len(examples), append(examples, e)
		}
		kept := &examples[places[content]].Templates
		*kept = keepLeast(*kept, t, most, func(x, y template) int { return cmp.Compare(m.Joins.surprise(x), m.Joins.surprise(y)) })
	}
	return examples
}
