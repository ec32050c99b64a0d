package typed

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/ctrltext/ctrltext/corpus"
)

// A schema is what training records show of their types.
type schema struct {
	types []string
	// names holds the types whose value is the entity itself, such as PLAYER_NAME.
	names map[string]bool
	// entity is the usual one, for data in which no type names it.
	entity string
	// rank orders the types, where each record is about one entity. Models read
	// tuples in order, and such data seldom shows them another.
	rank map[string]int
}

func learnSchema(train []corpus.Instance) schema {
	naming, entities, before := map[string]int{}, map[string]int{}, map[[2]string]int{}
	single := true
	for _, in := range train {
		for i, t := range in.Record {
			entities[t.Entity]++
			if naming[t.Type]--; t.Value == t.Entity {
				naming[t.Type] += 2
			}
			if single = single && t.Entity == in.Record[0].Entity; single {
				for _, later := range in.Record[i+1:] {
					before[[2]string{t.Type, later.Type}]++
				}
			}
		}
	}
	s := schema{types: slices.Sorted(maps.Keys(naming)), names: map[string]bool{}, rank: map[string]int{}}
	s.entity = slices.MaxFunc(slices.Sorted(maps.Keys(entities)), func(a, b string) int { return entities[a] - entities[b] })
	for _, t := range s.types {
		if naming[t] > 0 {
			s.names[t] = true
		}
		for _, other := range s.types {
			if single && before[[2]string{other, t}] > before[[2]string{t, other}] {
				s.rank[t]++
			}
		}
	}
	return s
}

// complete gives each tuple its entity and the dataset's spelling of its type.
func (s schema) complete(record corpus.Record) error {
	owner := corpus.Tuple{Value: s.entity}
	if i := slices.IndexFunc(record, func(t corpus.Tuple) bool { return s.names[s.find(t.Type, "")] }); i >= 0 {
		owner = corpus.Tuple{Type: s.find(record[i].Type, ""), Value: record[i].Value}
	} else if len(s.names) > 0 {
		return fmt.Errorf("nothing says whom it is about; add %s", strings.Join(slices.Sorted(maps.Keys(s.names)), " or "))
	}
	for i := range record {
		t := &record[i]
		typ := s.find(t.Type, owner.Type)
		if typ == "" {
			return fmt.Errorf("unknown type %q; choose from %s", t.Type, strings.Join(s.types, ", "))
		}
		if t.Type = typ; s.names[typ] {
			owner = *t
		}
		t.Entity = owner.Value
	}
	slices.SortStableFunc(record, func(a, b corpus.Tuple) int { return cmp.Compare(s.rank[a.Type], s.rank[b.Type]) })
	return nil
}

// find returns the type that a key means, or "". As in the paper's figures, PLAYER
// is short for PLAYER_NAME, and after it PTS is short for PLAYER-PTS.
func (s schema) find(key, ownerType string) string {
	if slices.Contains(s.types, key) {
		return key
	}
	key = fold(key)
	for _, meant := range []string{key, strings.TrimSuffix(fold(ownerType), "name") + key, key + "name"} {
		if i := slices.IndexFunc(s.types, func(t string) bool { return fold(t) == meant }); i >= 0 {
			return s.types[i]
		}
	}
	return ""
}

// knows says whether a key means a type after any name.
func (s schema) knows(key string) bool {
	return slices.ContainsFunc(s.types, func(owner string) bool { return s.find(key, owner) != "" })
}

// fold keeps only letters and digits, in lower case.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, corpus.Fields(s).String())
}
