package probe

import (
	"math/rand/v2"

	"github.com/ctrltext/ctrltext/corpus"
)

// Pairs are some instances, each with a human sentence and a damaged copy of it.
type Pairs struct {
	Probe           string
	Instances       []corpus.Instance
	Intact, Damaged []corpus.Sentence
}

// human is an instance's answer or, in data that has none, the sentence to rewrite.
func human(task corpus.Task, in corpus.Instance) corpus.Sentence {
	if len(in.Sentence) == 0 && task == corpus.Rewrite {
		return in.Reference
	}
	return in.Sentence
}

// From learns from a dataset's training sentences.
func From(data *corpus.Dataset, wording Wording) *Maker {
	sentences := make([]corpus.Sentence, len(data.Train))
	for i, in := range data.Train {
		sentences[i] = human(data.Task, in)
	}
	return &Maker{data.Task, wording, learnGrammar(sentences), rand.New(rand.NewPCG(1, 3))}
}

// Pairs makes up to n for each probe that can damage a split's sentences. All probes try the instances
// in one order, so they share most of their intact sentences.
func (m *Maker) Pairs(split []corpus.Instance, n int) (all []Pairs) {
	order := m.rng.Perm(len(split))
	for _, probe := range probes {
		p := Pairs{Probe: probe.name}
		for i := 0; i < len(order) && len(p.Instances) < n; i++ {
			in := split[order[i]]
			y := human(m.task, in)
			if len(y) == 0 {
				continue
			}
			if damaged := probe.damage(m, in.Record, y); damaged != nil {
				p.Instances, p.Intact, p.Damaged = append(p.Instances, in), append(p.Intact, y), append(p.Damaged, damaged)
			}
		}
		if p.Instances != nil {
			all = append(all, p)
		}
	}
	return all
}
