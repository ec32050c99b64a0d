package extractor

import (
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
)

// entities knows the names of the training split, each with its kind: the type of
// the tuple that names it, such as TEAM_NAME, or "" if there is none.
type entities map[string]string

func newEntities(train []corpus.Instance) entities {
	known := entities{}
	for _, in := range train {
		known.learn(in.Record)
	}
	return known
}

func (e entities) learn(record corpus.Record) {
	for _, t := range record {
		if corpus.IsQuantity(t.Entity) {
			continue
		}
		if t.Value == t.Entity && e[t.Entity] == "" {
			e[t.Entity] = t.Type
		} else if _, ok := e[t.Entity]; !ok {
			e[t.Entity] = ""
		}
	}
}

// same reports whether two names can mean one entity: one is the start or the end of
// the other, as a city is of its team and a surname of its player, or together they
// make a known name.
func (e entities) same(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if a == b || corpus.IsShortFor(a, b) {
		return true
	}
	_, forward := e[a+"_"+b]
	_, backward := e[b+"_"+a]
	return forward || backward
}

// A mention is an entity that a sentence names, under one name or several.
type mention struct {
	name   string // the longest
	places []int
}

// mentions also returns the sentence with each name replaced by its kind. The names
// in records count even if training lacks them.
func (e entities) mentions(s corpus.Sentence, records ...corpus.Record) (found []mention, masked corpus.Sentence) {
	local := entities{}
	for _, record := range records {
		local.learn(record)
	}
	masked = slices.Clone(s)
	for place, token := range s {
		kind, ok := e[token]
		if !ok {
			if kind, ok = local[token]; !ok {
				continue
			}
		}
		masked[place] = "entity " + kind // no token holds a space
		at := slices.IndexFunc(found, func(m mention) bool { return e.same(m.name, token) })
		if at < 0 {
			at, found = len(found), append(found, mention{})
		}
		if found[at].places = append(found[at].places, place); len(token) > len(found[at].name) {
			found[at].name = token
		}
	}
	return found, masked
}

// matches reports whether two tuples state one fact.
func (e entities) matches(a, b corpus.Tuple) bool {
	return a.Type == b.Type && a.Value == b.Value && e.same(a.Entity, b.Entity)
}

// numeric returns the tuples that the extractor can find, each once.
func (e entities) numeric(record corpus.Record) (tuples corpus.Record) {
	for _, t := range record {
		if corpus.IsQuantity(t.Value) && !e.holds(tuples, t) {
			tuples = append(tuples, t)
		}
	}
	return tuples
}

func (e entities) holds(record corpus.Record, t corpus.Tuple) bool {
	return slices.ContainsFunc(record, func(u corpus.Tuple) bool { return e.matches(t, u) })
}
