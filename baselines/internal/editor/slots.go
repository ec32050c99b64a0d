package editor

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/ctrltext/ctrltext/corpus"
)

// A slot is a tuple as the writer sees it.
type slot struct {
	corpus.Tuple
	role  string // which entity it is about; empty if that is unknown
	shape string
}

// token is the slot's word in the writer's vocabulary. Its spaces set it apart from real words.
func (s slot) token() string {
	if corpus.IsNumber(s.Value) {
		s.shape = ""
	}
	return s.Type + " " + s.role + " " + s.shape
}

// anonymous hides whom the slot is about.
func (s slot) anonymous() slot {
	s.role = ""
	return s
}

// generic hides the value, and so stands in for one that training lacks.
func (s slot) generic() slot {
	s.shape = ""
	return s
}

// slots returns a slot for each distinct tuple.
func (l *lexicon) slots(x corpus.Record) (slots []slot) {
	roles := roles(x)
	for i, t := range x {
		if !slices.Contains(x[:i], t) {
			slots = append(slots, slot{t, roles[t.Entity], l.shape(t.Value)})
		}
	}
	return slots
}

// roles ranks the entities of each kind by their largest number, so that the
// wording can depend on who won or led. One that has no number has no role.
func roles(x corpus.Record) map[string]string {
	var entities []string
	kinds, largest := map[string]string{}, map[string]float64{}
	for _, t := range x {
		if isName(t) {
			kinds[t.Entity] = t.Type
		} else if corpus.IsNumber(t.Value) {
			if !slices.Contains(entities, t.Entity) {
				entities = append(entities, t.Entity)
			}
			n, _ := strconv.ParseFloat(t.Value, 64) // digits always parse, if only to infinity
			largest[t.Entity] = max(largest[t.Entity], n)
		}
	}
	slices.SortStableFunc(entities, func(a, b string) int { return cmp.Compare(largest[b], largest[a]) })
	roles, ranked := map[string]string{}, map[string]int{}
	for _, entity := range entities {
		ranked[kinds[entity]]++
		roles[entity] = strconv.Itoa(ranked[kinds[entity]])
	}
	return roles
}
