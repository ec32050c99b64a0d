package editor

import "github.com/ctrltext/ctrltext/nn"

// common is how often training must show something for it to be learned.
const common = 5

// tallies counts, for each key, the things that go with it.
type tallies map[string]nn.Counts

func (t tallies) add(key, thing string) {
	if t[key] == nil {
		t[key] = nn.Counts{}
	}
	t[key].Add(thing)
}

func (t tallies) commonest(key string) (best string, most int) {
	for thing, n := range t[key] {
		if n > most || n == most && thing < best {
			best, most = thing, n
		}
	}
	return best, most
}

// overlap is the share of their things that two keys have in common.
func (t tallies) overlap(a, b string) float64 {
	var totalA, totalB, shared int
	for _, n := range t[a] {
		totalA += n
	}
	for _, n := range t[b] {
		totalB += n
	}
	for thing, n := range t[a] {
		shared += min(n*totalB, t[b][thing]*totalA)
	}
	return float64(shared) / float64(totalA*totalB)
}

// winners returns the commonest thing for each key.
func (t tallies) winners() map[string]string {
	winners := map[string]string{}
	for key := range t {
		winners[key], _ = t.commonest(key)
	}
	return winners
}

// odds returns those of something that held n times out of total, and is finite.
func odds(n, total int) float64 { return float64(n) / float64(total-n+1) }
