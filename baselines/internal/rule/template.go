package rule

import (
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/match"
)

// A template is the mapping between x′ and y′: the tuples that y′ states through a
// token that can be swapped, and the places of those tokens.
type template struct {
	slots  corpus.Record
	places [][]int // for each slot, indices into y′
}

// add gives a tuple one more place. A record that lists a tuple twice still has one
// slot for it.
func (t *template) add(tuple corpus.Tuple, at int) {
	slot := slices.Index(t.slots, tuple)
	if slot < 0 {
		slot, t.slots, t.places = len(t.slots), append(t.slots, tuple), append(t.places, nil)
	}
	t.places[slot] = append(t.places[slot], at)
}

// template finds where the sentence y states each tuple of its record x.
func (c *cues) template(x corpus.Record, y corpus.Sentence) template {
	subjects := subjects(x, y)
	places, _ := match.Best(len(x), len(y), func(i, at int) int { return c.fit(x[i], y, at, subjects[at]) })
	var t template
	for i, at := range places {
		if at != match.None {
			t.add(x[i], at)
		}
	}
	// A name that comes again must change each time. A number that comes again is
	// more often another fact.
	for at, token := range y {
		if i := slices.IndexFunc(x, func(t corpus.Tuple) bool { return t.Entity == token && t.Value == token }); i >= 0 && !slices.Contains(places, at) {
			t.add(x[i], at)
		}
	}
	return t
}

// subjects returns, for each token, the entity that was last named.
func subjects(x corpus.Record, y corpus.Sentence) []string {
	entities := make([]string, len(y))
	last := ""
	for at, token := range y {
		if slices.ContainsFunc(x, func(t corpus.Tuple) bool { return t.Entity == token }) {
			last = token
		}
		entities[at] = last
	}
	return entities
}

// fit weighs a token as the place of a tuple, in hundredths of the cues' evidence.
// The value decides. Cues tell equal values apart, as in "7 rebounds and 7 assists",
// and the subject tells equal facts apart. Failing the value, another of the type
// will do if the cues agree, as when a price of £10 is called "cheap".
func (c *cues) fit(t corpus.Tuple, y corpus.Sentence, at int, subject string) int {
	const sameValue, sameSubject = 1_000_000, 300
	weight := 0
	switch {
	case y[at] == t.Value && subject == t.Entity:
		weight = sameValue + sameSubject
	case y[at] == t.Value:
		weight = sameValue
	case c.byValue[y[at]].byType[t.Type] == 0 || t.Value == t.Entity: // another name is never a paraphrase
		return 0
	}
	return weight + int(100*c.evidence(y, at, t.Type))
}
