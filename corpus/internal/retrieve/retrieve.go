// Package retrieve finds each instance a reference among the training pairs.
package retrieve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

const (
	// CandidateCount is how many training pairs compete to be each reference.
	// Searching all of them would make the records almost equal.
	CandidateCount = 12
	// maxBuckets keeps retrieval linear when nearly every record has its own shape.
	maxBuckets = 1024
)

// ErrNoReference is wrapped by References when no training pair can be a reference.
var ErrNoReference = errors.New("no training pair can be the reference")

// References gives each instance of the splits a training pair as its (x′, y′), as in
// appendix A. At least difference tuples of x and x′ together have no partner of
// their type. Of the pairs that come closest to that, a few are drawn, and the most
// similar wins. The reference never has the instance's own record or sentence.
func References(ctx context.Context, r *rand.Rand, difference int, train []corpus.Instance, splits ...[]corpus.Instance) error {
	index := NewIndex(r, difference, train)
	for _, split := range splits {
		for i := range split {
			if err := cmp.Or(ctx.Err(), index.Assign(&split[i], split[i].Record)); err != nil {
				return err
			}
		}
	}
	return nil
}

// A Shape is the types of a record's tuples, sorted.
type Shape []string

// ShapeOf returns a record's shape.
func ShapeOf(r corpus.Record) Shape {
	types := make(Shape, len(r))
	for i, t := range r {
		types[i] = t.Type
	}
	slices.Sort(types)
	return types
}

func (s Shape) key() string { return strings.Join(s, " ") }

// Surplus counts the tuples of s that the other has no place for, and the other's
// that are left over.
func (s Shape) Surplus(other Shape) (unplaced, stale int) {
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

// AddOrDelete says that a reference needs some edit.
func AddOrDelete(unplaced, stale int) bool { return unplaced > 0 || stale > 0 }

// AddAndDelete says that it needs both kinds.
func AddAndDelete(unplaced, stale int) bool { return unplaced > 0 && stale > 0 }

// A bucket holds the training pairs of one shape. They are grouped by record, so that
// the many sentences of one record cannot crowd out the others.
type bucket struct {
	shape   Shape
	records [][]*corpus.Instance
}

// An Index finds references. Types decide Similarity, so it ranks whole buckets
// by their types, and matches only a few records.
type Index struct {
	random     *rand.Rand
	difference int
	buckets    []*bucket            // the fullest first
	nearest    map[string][]*bucket // by the key of a shape
}

// NewIndex indexes training pairs, for references that differ by that many tuples.
func NewIndex(r *rand.Rand, difference int, train []corpus.Instance) *Index {
	index := &Index{random: r, difference: difference, nearest: map[string][]*bucket{}}
	byKey, places := map[string]*bucket{}, map[string]int{}
	for i := range train {
		shape := ShapeOf(train[i].Record)
		s := byKey[shape.key()]
		if s == nil {
			s = &bucket{shape: shape}
			byKey[shape.key()], index.buckets = s, append(index.buckets, s)
		}
		record := corpus.PairKey(train[i].Record, nil)
		at, ok := places[record]
		if !ok {
			at, places[record], s.records = len(s.records), len(s.records), append(s.records, nil)
		}
		s.records[at] = append(s.records[at], &train[i])
	}
	slices.SortStableFunc(index.buckets, func(a, b *bucket) int { return len(b.records) - len(a.records) })
	index.buckets = index.buckets[:min(len(index.buckets), maxBuckets)]
	return index
}

// Assign gives an instance a reference whose record is like the given one.
func (index *Index) Assign(in *corpus.Instance, like corpus.Record) error {
	near := index.bucketsNear(ShapeOf(like))
	total := 0
	for _, s := range near {
		total += len(s.records)
	}
	// Even strides from a random start visit different records, and all if they are few.
	start, stride := index.random.IntN(max(total, 1)), max(total/CandidateCount, 1)
	candidates := make([]corpus.Instance, 0, CandidateCount)
	for i := 0; i < total && len(candidates) < CandidateCount; i += stride {
		pairs := recordAt(near, (start+i)%total)
		if c := pairs[index.random.IntN(len(pairs))]; !slices.Equal(c.Record, in.Record) && !slices.Equal(c.Sentence, in.Sentence) {
			candidates = append(candidates, *c)
		}
	}
	if len(candidates) == 0 {
		return fmt.Errorf("%w of %q at a type difference of %d", ErrNoReference, in.Sentence, index.difference)
	}
	best := MostSimilar(like, candidates)
	in.ReferenceRecord, in.Reference, in.ReferenceText = best.Record, best.Sentence, ""
	if len(best.Answers) > 0 {
		in.ReferenceText = best.Answers[0]
	}
	return nil
}

// recordAt indexes the buckets as if they were one.
func recordAt(buckets []*bucket, i int) []*corpus.Instance {
	for i >= len(buckets[0].records) {
		i, buckets = i-len(buckets[0].records), buckets[1:]
	}
	return buckets[0].records[i]
}

// bucketsNear returns the most similar buckets that differ enough, best first.
func (index *Index) bucketsNear(x Shape) []*bucket {
	key := x.key()
	if near, ok := index.nearest[key]; ok {
		return near
	}
	var near []*bucket
	var merits []float64
	for _, s := range index.buckets {
		unplaced, stale := x.Surplus(s.shape)
		if unplaced+stale < index.difference {
			continue
		}
		merit := 1 - float64(unplaced+stale)/float64(len(x)+len(s.shape))
		// Similarity alone always prefers a longer x′, which needs only deletions.
		if index.difference >= 2 && unplaced+stale == index.difference && AddAndDelete(unplaced, stale) && merit > 0 {
			merit++
		}
		at := len(near)
		for at > 0 && merits[at-1] < merit {
			at--
		}
		if at < CandidateCount {
			kept := min(len(near), CandidateCount-1)
			near, merits = slices.Insert(near[:kept], at, s), slices.Insert(merits[:kept], at, merit)
		}
	}
	// Worse buckets are wanted only until there are enough records to choose from.
	for i, records := 0, 0; i < len(near); i++ {
		if records > CandidateCount && merits[i] < merits[i-1] {
			near = near[:i]
			break
		}
		records += len(near[i].records)
	}
	index.nearest[key] = near
	return near
}

// MostSimilar returns the first of the candidates whose record is most like x.
func MostSimilar(x corpus.Record, candidates []corpus.Instance) corpus.Instance {
	var best corpus.Instance
	highest := -1.0
	for _, c := range candidates {
		if s := corpus.Similarity(x, c.Record); s > highest {
			best, highest = c, s
		}
	}
	return best
}
