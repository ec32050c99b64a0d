package corpus

import (
	"slices"
	"strconv"

	"github.com/ctrltext/ctrltext/corpus/match"
)

// The weights of a pair of tuples. The type decides, and the rest breaks ties.
// Rank comes before value because records list entities as sentences do, the winner
// first for instance, whatever their numbers.
const (
	sameType  = 10_000
	sameRank  = 300
	sameValue = 100
)

// Match pairs the tuples of a with tuples of b that have the same type (appendix
// A). For each tuple of a it returns an index into b, or match.None.
//
// Entities are paired first, by how well their tuples pair, so what a says of one
// entity all goes to one entity of b.
func Match(a, b Record) []int {
	as, bs := a.byEntity(), b.byEntity()
	within := func(i, j int) ([]int, int) {
		return match.Best(len(as[i]), len(bs[j]), func(k, l int) int { return affinity(a, b, as[i][k], bs[j][l]) })
	}
	partners, _ := match.Best(len(as), len(bs), func(i, j int) int {
		_, weight := within(i, j)
		return weight
	})
	partner := slices.Repeat([]int{match.None}, len(a))
	for i, j := range partners {
		if j == match.None {
			continue
		}
		pairs, _ := within(i, j)
		for k, l := range pairs {
			if l != match.None {
				partner[as[i][k]] = bs[j][l]
			}
		}
	}
	return partner
}

// Similarity is 0 for records that share no type, and 1 for equal ones. It is the
// weight of their Match, as a share of the weight that both could have.
func Similarity(a, b Record) float64 {
	weight := 0
	for i, j := range Match(a, b) {
		if j != match.None {
			weight += affinity(a, b, i, j)
		}
	}
	return float64(2*weight) / float64(max(len(a)+len(b), 1)*(sameType+sameRank+sameValue))
}

// affinity is the weight of pairing a[i] with b[j].
func affinity(a, b Record, i, j int) int {
	if a[i].Type != b[j].Type {
		return 0
	}
	// A tuple's rank is the number of tuples of its type that come before it.
	gap := a[:i].count(a[i].Type) - b[:j].count(b[j].Type)
	return sameType + sameRank/(1+max(gap, -gap)) + valueAffinity(a[i].Value, b[j].Value)
}

// valueAffinity runs from 0 for unrelated values to sameValue for equal ones.
func valueAffinity(a, b string) int {
	if a == b {
		return sameValue
	}
	if !IsNumber(a) || !IsNumber(b) {
		return 0
	}
	// A number that is out of range becomes the largest, which is close enough.
	m, _ := strconv.ParseUint(a, 10, 32)
	n, _ := strconv.ParseUint(b, 10, 32)
	return int(sameValue * min(m, n) / max(m, n, 1))
}

// byEntity groups the indices of the tuples by their entity.
func (r Record) byEntity() [][]int {
	var groups [][]int
	for i, t := range r {
		g := slices.IndexFunc(groups, func(group []int) bool { return r[group[0]].Entity == t.Entity })
		if g < 0 {
			g, groups = len(groups), append(groups, make([]int, 0, len(r)-i))
		}
		groups[g] = append(groups[g], i)
	}
	return groups
}

// count returns how many tuples have the type.
func (r Record) count(typ string) int {
	n := 0
	for _, t := range r {
		if t.Type == typ {
			n++
		}
	}
	return n
}
