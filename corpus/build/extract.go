package build

import (
	"cmp"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
)

// A mention is a name in a sentence, and a row of the table that it can refer to.
type mention struct {
	at  int
	row *entity
}

// extract finds the record that a sentence states (appendix A): its names, and each
// number that the table has for one of them and that the next word does not rule out.
// kinds gives the type of every name.
func extract(y corpus.Sentence, rows []entity, kinds map[string]string) corpus.Record {
	found := make([]corpus.Tuple, len(y)) // by place
	var mentions []mention
	for i, token := range y {
		if kinds[token] == "" {
			continue
		}
		found[i] = corpus.Tuple{Type: kinds[token], Value: token, Entity: token}
		for r := range rows {
			if slices.Contains(rows[r].names, token) {
				mentions = append(mentions, mention{i, &rows[r]})
			}
		}
	}
	for i, token := range y {
		if !corpus.IsNumber(token) || found[i].Type != "" {
			continue
		}
		slices.SortStableFunc(mentions, func(a, b mention) int { return cmp.Compare(a.distance(i), b.distance(i)) })
		if !labelCouple(y, i, mentions, found) {
			labelNumber(y, i, mentions, found)
		}
	}
	return slices.Clone(slices.DeleteFunc(found, func(t corpus.Tuple) bool { return t.Type == "" }))
}

// distance puts the names before a number first, since a subject precedes its figures.
func (m mention) distance(number int) int {
	if m.at < number {
		return number - m.at
	}
	return corpus.MaxTokens + m.at - number
}

func (m mention) has(typ, value string) bool { return slices.Contains(m.row.stats, stat{typ, value}) }

// labelCouple labels the number at i and the next, if they are written as a couple
// and some row has both.
func labelCouple(y corpus.Sentence, i int, mentions []mention, found []corpus.Tuple) bool {
	j := coupledWith(y, i)
	if j < 0 {
		return false
	}
	possible := couples
	if c, ok := coupleCues[cueAfter(y, j)]; ok {
		possible = couples[c : c+1]
	}
	for _, m := range mentions {
		for _, c := range possible {
			if m.has(c[0], y[i]) && m.has(c[1], y[j]) {
				found[i] = corpus.Tuple{Type: c[0], Value: y[i], Entity: y[m.at]}
				found[j] = corpus.Tuple{Type: c[1], Value: y[j], Entity: y[m.at]}
				return true
			}
		}
	}
	return false
}

// labelNumber gives the number at i to the nearest name whose row has it.
func labelNumber(y corpus.Sentence, i int, mentions []mention, found []corpus.Tuple) {
	possible, cued := cues[cueAfter(y, i)]
	if !cued {
		possible = anyType
	}
	for _, m := range mentions {
		for _, typ := range possible {
			if m.has(typ, y[i]) {
				found[i] = corpus.Tuple{Type: typ, Value: y[i], Entity: y[m.at]}
				return
			}
		}
	}
}
