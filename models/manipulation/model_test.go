package manipulation

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/decode"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel/cuda"
	"github.com/ctrltext/ctrltext/nn/nntest"
)

// Ann has the value 3 twice, and Bo has a 3 that is not in the record.
var ann = corpus.Instance{
	Input: corpus.Input{
		Record:          corpustest.Record("Ann: name=Ann points=3 assists=3"),
		Reference:       corpus.Fields("Bo had 5 in 3"),
		ReferenceRecord: corpustest.Record("Bo: name=Bo points=5"),
	},
	Sentence: corpus.Fields("Ann had 3 and 3 in all"),
}

var networks = map[string]Network{
	"lstm":              {Width: 8, Dropout: 0.2, Copy: true, Mask: MaskOwn},
	"lstm unmasked":     {Width: 8, Copy: true, Mask: MaskNone},
	"lstm without copy": {Width: 8},
	"transformer":       {Width: 8, Blocks: 2, Heads: 2},
	"transformer+copy":  {Width: 8, Blocks: 1, Heads: 2, Copy: true, Mask: MaskOwn},
}

func newTestModel(t *testing.T, n Network) *Model { return newTestModelOn(t, experiments.CPU, n) }

func newTestModelOn(t *testing.T, device experiments.Device, n Network) *Model {
	env := &experiments.Env{Resources: experiments.Resources{Device: device}, Train: []corpus.Instance{ann}, Seed: 5}
	env.Threads = func() int { return 1 }
	m, err := newModel(n, env)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestGradientsOfTheFullObjective(t *testing.T) {
	for name, n := range networks {
		t.Run(name, func(t *testing.T) {
			m := newTestModel(t, n)
			objective := Joint(m, 0.3, 2).(joint)
			if _, err := objective.Backpropagate(Update{Instances: []corpus.Instance{ann}}); err != nil {
				t.Fatal(err)
			}
			nntest.CheckGradients(t, objective.Graph, m.params)
		})
	}
}

func TestTheGPUHasTheGradientsAndSentencesOfTheCPU(t *testing.T) {
	if _, _, err := cuda.Open(); err != nil {
		t.Skip("no GPU:", err)
	}
	for name, n := range networks {
		on := func(device experiments.Device) (numbers []float32, best *decode.Hypothesis) {
			m := newTestModelOn(t, device, n)
			numbers = append(numbers, float32(must(Joint(m, 0.3, 2).Backpropagate(Update{Instances: []corpus.Instance{ann, ann}}))))
			for _, p := range m.params.List {
				numbers = append(numbers, m.Engine.Fetch(p.Grad).Data...)
			}
			s := m.NewSearcher(Decoding{Beam: 3, MaxLength: 9})
			must(s.Generate(t.Context(), []corpus.Input{ann.Input}))
			best = must(s.search(1))[0].Best
			return append(numbers, float32(best.LogP)), best
		}
		want, wantBest := on(experiments.CPU)
		got, gotBest := on(experiments.CUDA)
		if !cmp.Equal(got, want, cmpopts.EquateApprox(1e-3, 1e-4)) || !slices.Equal(gotBest.Words(), wantBest.Words()) {
			t.Errorf("%s: the loss is %v, want %v; the words are %v, want %v", name, got[0], want[0], gotBest.Words(), wantBest.Words())
		}
	}
}

func loss(t *testing.T, m *Model, coverage float32, target corpus.Sentence) float64 {
	loss, err := m.NewLossGraph(coverage).Run([]corpus.Sentence{ann.Reference}, []Example{{ann.Record, 0, target, 1}}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return loss
}

// Search and training compute Eq. 1 by different routes, which must agree.
func TestSearchScoresItsSentenceAsTrainingDoes(t *testing.T) {
	for name, n := range networks {
		n.Dropout, n.Noise = 0, 0
		m := newTestModel(t, n)
		adam, objective := nn.NewAdam(m.Engine, m.params, 5), Joint(m, 1, 0)
		for range 25 { // enough to end a sentence, but not to be sure of it
			if _, err := objective.Backpropagate(Update{Instances: []corpus.Instance{ann}}); err != nil || adam.Update(0.02) != nil {
				t.Fatal(name, err)
			}
		}
		s := m.NewSearcher(Decoding{Beam: 3, MaxLength: 30})
		output := must(s.Generate(t.Context(), []corpus.Input{ann.Input}))[0]
		best := must(s.search(1))[0].Best
		if got := loss(t, m, 0, output); best.Word != decode.End || math.Abs(got+best.LogP) > 1e-3 {
			t.Errorf("%s: %q has the loss %v, and the log-probability %v", name, output, got, best.LogP)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCoverageOfAModelThatNeverOrAlwaysCopies(t *testing.T) {
	m := newTestModel(t, networks["lstm unmasked"])
	set := func(name string, value float32) {
		p := m.params.List[slices.IndexFunc(m.params.List, func(p *nn.Param) bool { return p.Name == name })]
		copy(p.Value.Data, slices.Repeat([]float32{value}, len(p.Value.Data)))
		p.Changed()
	}
	set("copy.keys.weight", 0) // so that the pointer is uniform over the 3 tuples
	const eta, steps = 2, 8
	for bias, want := range map[float32]float64{30: 3, -30: 3 * (steps/3.0 - 1) * (steps/3.0 - 1)} {
		set("copy.gate.bias", bias)
		if got := (loss(t, m, eta, ann.Sentence) - loss(t, m, 0, ann.Sentence)) / eta; math.Abs(got-want) > 1e-3 {
			t.Errorf("with the gate's bias at %v, the coverage is %v, want %v", bias, got, want)
		}
	}
}

func TestMasks(t *testing.T) {
	for mask, want := range map[Mask][]string{MaskOwn: {"3", "Ann"}, MaskAll: {"3", "5", "Ann", "Bo"}, MaskNone: nil} {
		m := newTestModel(t, Network{Width: 8, Copy: true, Mask: mask})
		b := &Batch{model: m}
		b.setSources([]corpus.Sentence{ann.Reference}, []Example{{Record: ann.Record}}, nil, 0)
		var got []string
		for _, id := range b.banned[0] {
			if id > decode.End {
				got = append(got, m.vocabulary.words.Token(id))
			}
		}
		if slices.Sort(got); !slices.Equal(slices.Compact(got), want) {
			t.Errorf("mask %s bans %q, want %q", mask, got, want)
		}
	}
}

func TestNoiseSpoilsReferencesAndWithholdsSources(t *testing.T) {
	m := newTestModel(t, Network{Width: 8, Noise: 1})
	b, examples := &Batch{model: m}, make([]Example, 1000)
	for i := range examples {
		examples[i] = Example{ann.Record, i, ann.Sentence, 1}
	}
	b.Set(slices.Repeat([]corpus.Sentence{ann.Reference}, len(examples)), examples, 1)
	clean, withRows, spoiled := append(ids(m.vocabulary.words.Vocabulary, ann.Reference, nil), decode.End), map[int]float64{}, 0
	for i := range examples {
		withRows[b.memory.Spans[i].Len] += 1 / float64(len(examples))
		if !slices.Equal(b.references.Sequence(i), clean) {
			spoiled++
		}
	}
	if math.Abs(withRows[len(ann.Record)]-recordOnly) > 0.04 || math.Abs(withRows[len(clean)]-referenceOnly) > 0.04 || spoiled < 500 || spoiled > 900 {
		t.Errorf("%d references are spoiled, and the memories' lengths have the shares %v", spoiled, withRows)
	}
}
