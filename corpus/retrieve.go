package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	// candidateCount is how many training pairs compete to be each reference.
	// Searching all of them would make the records almost equal.
	candidateCount = 12
	// maxShelves keeps retrieval linear when nearly every record has its own shape.
	maxShelves = 1024
)

// ErrNoReference is wrapped by Retrieve when no training pair can be a reference.
var ErrNoReference = errors.New("no training pair can be the reference")

// Retrieve gives each instance of the splits a training pair as its (x′, y′), as in
// appendix A. At least difference tuples of x and x′ together have no partner of
// their type. Of the pairs that come closest to that, a few are drawn, and the most
// similar wins. The reference never has the instance's own record or sentence.
func Retrieve(ctx context.Context, r *rand.Rand, difference int, train []Instance, splits ...[]Instance) error {
	lib := newLibrary(r, difference, train)
	for _, split := range splits {
		for i := range split {
			if err := cmp.Or(ctx.Err(), lib.assign(&split[i], split[i].Record)); err != nil {
				return err
			}
		}
	}
	return nil
}

// A shape is the types of a record's tuples, sorted.
type shape []string

func (r Record) shape() shape {
	types := make(shape, len(r))
	for i, t := range r {
		types[i] = t.Type
	}
	slices.Sort(types)
	return types
}

func (s shape) key() string { return strings.Join(s, " ") }

// surplus counts the tuples of s that the other has no place for, and the other's
// that are left over.
func (s shape) surplus(other shape) (unplaced, stale int) {
	shared := 0
	for i, j := 0, 0; i < len(s) && j < len(other); {
		switch strings.Compare(s[i], other[j]) {
		case -1:
			i++
		case 1:
			j++
		default:
			i, j, shared = i+1, j+1, shared+1
		}
	}
	return len(s) - shared, len(other) - shared
}

// addOrDelete and addAndDelete name the edits that a reference must need.
func addOrDelete(unplaced, stale int) bool  { return unplaced > 0 || stale > 0 }
func addAndDelete(unplaced, stale int) bool { return unplaced > 0 && stale > 0 }

// A shelf holds the training pairs of one shape. They are grouped by record, so that
// the many sentences of one record cannot crowd out the others.
type shelf struct {
	shape   shape
	records [][]*Instance
}

// A library finds references. Types decide Similarity, so it ranks whole shelves
// by their types, and matches only a few records.
type library struct {
	random     *rand.Rand
	difference int
	shelves    []*shelf            // the fullest first
	nearest    map[string][]*shelf // by the key of a shape
}

func newLibrary(r *rand.Rand, difference int, train []Instance) *library {
	lib := &library{random: r, difference: difference, nearest: map[string][]*shelf{}}
	byKey, places := map[string]*shelf{}, map[string]int{}
	for i := range train {
		shape := train[i].Record.shape()
		s := byKey[shape.key()]
		if s == nil {
			s = &shelf{shape: shape}
			byKey[shape.key()], lib.shelves = s, append(lib.shelves, s)
		}
		record := pairKey(train[i].Record, nil)
		at, ok := places[record]
		if !ok {
			at, places[record], s.records = len(s.records), len(s.records), append(s.records, nil)
		}
		s.records[at] = append(s.records[at], &train[i])
	}
	slices.SortStableFunc(lib.shelves, func(a, b *shelf) int { return len(b.records) - len(a.records) })
	lib.shelves = lib.shelves[:min(len(lib.shelves), maxShelves)]
	return lib
}

// assign gives an instance a reference whose record is like the given one.
func (lib *library) assign(in *Instance, like Record) error {
	near := lib.shelvesNear(like.shape())
	total := 0
	for _, s := range near {
		total += len(s.records)
	}
	// Even strides from a random start visit different records, and all if they are few.
	start, stride := lib.random.IntN(max(total, 1)), max(total/candidateCount, 1)
	candidates := make([]Instance, 0, candidateCount)
	for i := 0; i < total && len(candidates) < candidateCount; i += stride {
		pairs := recordAt(near, (start+i)%total)
		if c := pairs[lib.random.IntN(len(pairs))]; !slices.Equal(c.Record, in.Record) && !slices.Equal(c.Sentence, in.Sentence) {
			candidates = append(candidates, *c)
		}
	}
	if len(candidates) == 0 {
		return fmt.Errorf("%w of %q at a type difference of %d", ErrNoReference, in.Sentence, lib.difference)
	}
	best := mostSimilar(like, candidates)
	in.ReferenceRecord, in.Reference = best.Record, best.Sentence
	return nil
}

// recordAt indexes the shelves as if they were one.
func recordAt(shelves []*shelf, i int) []*Instance {
	for i >= len(shelves[0].records) {
		i, shelves = i-len(shelves[0].records), shelves[1:]
	}
	return shelves[0].records[i]
}

// shelvesNear returns the most similar shelves that differ enough, best first.
func (lib *library) shelvesNear(x shape) []*shelf {
	key := x.key()
	if near, ok := lib.nearest[key]; ok {
		return near
	}
	var near []*shelf
	var merits []float64
	for _, s := range lib.shelves {
		unplaced, stale := x.surplus(s.shape)
		if unplaced+stale < lib.difference {
			continue
		}
		merit := 1 - ratio(unplaced+stale, len(x)+len(s.shape))
		// Similarity alone always prefers a longer x′, which needs only deletions.
		if lib.difference >= 2 && unplaced+stale == lib.difference && addAndDelete(unplaced, stale) && merit > 0 {
			merit++
		}
		at := len(near)
		for at > 0 && merits[at-1] < merit {
			at--
		}
		if at < candidateCount {
			kept := min(len(near), candidateCount-1)
			near, merits = slices.Insert(near[:kept], at, s), slices.Insert(merits[:kept], at, merit)
		}
	}
	// Worse shelves are wanted only until there are enough records to choose from.
	for i, records := 0, 0; i < len(near); i++ {
		if records > candidateCount && merits[i] < merits[i-1] {
			near = near[:i]
			break
		}
		records += len(near[i].records)
	}
	lib.nearest[key] = near
	return near
}
