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

// winners returns the commonest thing for each key.
func (t tallies) winners() map[string]string {
	winners := map[string]string{}
	for key := range t {
		winners[key], _ = t.commonest(key)
	}
	return winners
}

// shares counts, for each key, how often something holds.
type shares map[string]struct{ yes, total int }

func (s shares) add(key string, holds bool) {
	count := s[key]
	if count.total++; holds {
		count.yes++
	}
	s[key] = count
}

// above returns the keys for which it would hold more often than share, even if it failed once more.
func (s shares) above(share float64) map[string]bool {
	keys := map[string]bool{}
	for key, count := range s {
		if float64(count.yes) > share*float64(count.total+1) {
			keys[key] = true
		}
	}
	return keys
}

// odds returns those of something that held n times out of total, and is finite.
func odds(n, total int) float64 { return float64(n) / float64(total-n+1) }
