package synonyms

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/reward"
	"github.com/ctrltext/ctrltext/models/train"
)

// Settings describe the sampler.
type Settings struct {
	// Samples is k, the number of candidates for a sentence.
	Samples int `json:"samples"`
	// Trust is the least that a swap must have. More gives better sentences, of which
	// fewer reach their level.
	Trust float64 `json:"trust"`
	reward.Weights
}

// Defaults has the authors' weights.
func Defaults() Settings {
	return Settings{Samples: 10, Trust: 0.005, Weights: reward.Weights{Readability: 0.6, Fluency: 0.2, Relatedness: 0.2}}
}

// Validate implements experiments.Validator.
func (s Settings) Validate() error {
	return errors.Join(train.Within("samples", s.Samples, 1, 1000), train.Within("trust", s.Trust, 1e-9, 1),
		train.Within("readability_weight", s.Readability, 0, 1), train.Within("fluency_weight", s.Fluency, 0, 1),
		train.Within("relatedness_weight", s.Relatedness, 0, 1))
}

// A Sampler is safe for concurrent use.
type Sampler struct {
	settings  Settings
	thesaurus *Thesaurus
	score     func(x, y corpus.Sentence) float64
}

// New returns the sampler of a language.
func (s Settings) New(l *corpus.Language) *Sampler { return &Sampler{s, For(l), s.G(l)} }

// Swaps returns those that are trusted enough, the most trusted first.
func (s *Sampler) Swaps(x corpus.Sentence) []Swap {
	return trusted(s.thesaurus.Swaps(x), s.settings.Trust)
}

func trusted(swaps []Swap, least float64) []Swap {
	if end := slices.IndexFunc(swaps, func(s Swap) bool { return s.Trust < least }); end >= 0 {
		return swaps[:end:end]
	}
	return swaps
}

// Best returns the poster's Yₛ: of a draft and k samples around it, the one with the
// highest G among those that come closest to the level. Only those words of the
// draft count that are swaps of x. Less trusted swaps are tried only where the others
// cannot reach the level.
func (s *Sampler) Best(x corpus.Sentence, swaps []Swap, draft corpus.Sentence, level corpus.Control, r *rand.Rand) corpus.Sentence {
	const step = 3 // between one floor of trust and the next
	control := reward.Rank(level)
	if control == 0 || len(swaps) == 0 {
		return x
	}
	var best candidate
	for floor, tried := swaps[0].Trust/step, 0; tried < len(swaps) && (best.y == nil || best.miss > 0); floor /= step {
		allowed := trusted(swaps, floor)
		if len(allowed) == tried {
			continue
		}
		tried = len(allowed)
		drafted := slices.DeleteFunc(slices.Clone(allowed), func(w Swap) bool { return w.At >= len(draft) || draft[w.At] != w.Word })
		var seen []corpus.Sentence
		for k := range 1 + s.settings.Samples {
			y := sample(x, drafted, allowed, control, k == 0, r)
			if slices.ContainsFunc(seen, func(other corpus.Sentence) bool { return slices.Equal(other, y) }) {
				continue
			}
			seen = append(seen, y)
			if c := s.rate(x, y, control); best.y == nil || c.miss < best.miss || c.miss == best.miss && c.score > best.score {
				best = c
			}
		}
	}
	return best.y
}

type candidate struct {
	y     corpus.Sentence
	miss  int // levels from the one asked for
	score float64
}

func (s *Sampler) rate(x, y corpus.Sentence, control int) candidate {
	off := reward.Rank(reward.Level(x, y)) - control
	return candidate{y, max(off, -off), s.score(x, y)}
}

// sample keeps all the drafted swaps or each with an even chance, and draws more by
// their trust until the sentence is long enough for the control.
func sample(x corpus.Sentence, drafted, allowed []Swap, control int, whole bool, r *rand.Rand) corpus.Sentence {
	y, needed, open := slices.Clone(x), reward.SizeOf(x).Needs(control), slices.Clone(allowed)
	apply := func(w Swap) {
		y[w.At], needed = w.Word, needed-w.Gain
		open = slices.DeleteFunc(open, func(other Swap) bool { return other.At == w.At })
	}
	for _, w := range drafted {
		if needed > 0 && (whole || r.IntN(2) == 0) {
			apply(w)
		}
	}
	for needed > 0 && len(open) > 0 {
		apply(draw(open, r))
	}
	return y
}

func draw(swaps []Swap, r *rand.Rand) (chosen Swap) {
	total := 0.0
	for _, w := range swaps {
		if total += w.Trust; r.Float64()*total < w.Trust {
			chosen = w
		}
	}
	return chosen
}
