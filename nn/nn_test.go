package nn_test

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
	"github.com/ctrltext/ctrltext/nn/nntest"
)

const (
	vocabulary = 11
	width      = 6
)

func tokens(sequences ...[]int) *nn.Tokens {
	t := &nn.Tokens{}
	for _, s := range sequences {
		t.Add(s...)
	}
	return t
}

func newEngine(t *testing.T) *kernel.Engine {
	e, err := kernel.NewEngine(false)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func run(t *testing.T, graphs ...*nn.Graph) {
	t.Helper()
	for _, g := range graphs {
		if err := g.Run(); err != nil {
			t.Fatal(err)
		}
	}
}

// A layer makes its weights, and returns a function that applies them to the rows x
// of the tokens xs, perhaps with the memory m of the tokens ms, which is in graph mg.
type (
	layer   func(ps *nn.Params) applier
	applier func(g, mg *nn.Graph, x, m *nn.Node, xs, ms *nn.Tokens) *nn.Node
)

var shape = nn.TransformerShape{Width: width, Heads: 2, Blocks: 2, Dropout: 0.1}

var decoders = map[string]layer{
	"Luong": func(ps *nn.Params) applier {
		d := ps.LuongDecoder("decoder", width, width)
		return func(g, mg *nn.Graph, x, m *nn.Node, xs, ms *nn.Tokens) *nn.Node {
			return d.Apply(g, x, d.Memory.Apply(mg, m), xs, ms)
		}
	},
	"Transformer": func(ps *nn.Params) applier {
		d := ps.TransformerDecoder("decoder", shape)
		return func(g, mg *nn.Graph, x, m *nn.Node, xs, ms *nn.Tokens) *nn.Node {
			var memories []nn.Memory
			for _, project := range d.Memory() {
				memories = append(memories, nn.Memory{KeysAndValues: project.Apply(mg, m), Rows: ms})
			}
			return d.Decode(g, nn.WithPositions(g, x, xs), xs, memories)
		}
	},
}

var encoders = map[string]layer{
	"BiLSTM": func(ps *nn.Params) applier {
		l := ps.BiLSTM("encoder", width, width/2)
		return func(g, _ *nn.Graph, x, m *nn.Node, xs, ms *nn.Tokens) *nn.Node {
			return nn.Stack(g, l.Apply(g, x, xs), l.Apply(g, m, ms))
		}
	},
	"TransformerEncoder": func(ps *nn.Params) applier {
		l := ps.TransformerEncoder("encoder", shape)
		return func(g, _ *nn.Graph, x, m *nn.Node, xs, _ *nn.Tokens) *nn.Node {
			return nn.Stack(g, l.Encode(g, x, xs), m)
		}
	},
	"BERT's block and GPT's": func(ps *nn.Params) applier {
		bert := ps.Block("bert", nn.TransformerShape{Width: width, Heads: 2, FeedForward: 7, GELU: &kernel.ExactGELU, NormAfter: true, Epsilon: 0.1})
		gpt := ps.Block("gpt", nn.TransformerShape{Width: width, Heads: 2, GELU: &kernel.TanhGELU, Causal: true})
		return func(g, _ *nn.Graph, x, m *nn.Node, xs, ms *nn.Tokens) *nn.Node {
			return nn.Stack(g, bert.FeedForward(g, bert.Attend(g, x, xs)), nn.Sum(g, m, gpt.FeedForward(g, gpt.Attend(g, m, ms))))
		}
	},
	"rows": func(ps *nn.Params) applier {
		mix, norm, index := ps.Dense("mix", 2*width, width), ps.Norm("norm", width), tokens([]int{4, 0, 4, 16, 2})
		return func(g, _ *nn.Graph, x, m *nn.Node, _, _ *nn.Tokens) *nn.Node {
			both := nn.Select(g, nn.Stack(g, x, m), index)
			turned := nn.Concat(g, nn.Columns(g, both, 1, width-1), nn.Columns(g, both, 0, 1))
			return mix.Apply(g, nn.Concat(g, nn.Tanh(g, nn.Rectify(g, turned)), nn.Dropout(g, norm.Apply(g, both), 0.3)))
		}
	},
}

// classify builds a small task around a layer.
func classify(e *kernel.Engine, l layer) (*nn.Graph, *nn.Params) {
	ps, g := nn.NewParams(1), nn.NewGraph(e)
	xs, ms := tokens([]int{1, 2, 3}, []int{4, 5, 6, 7, 8, 9, 1}, []int{10}), tokens([]int{3, 1}, []int{5}, []int{9, 7, 5, 3, 1})
	y := l(ps)(g, g, ps.Embedding("x", vocabulary, width).Apply(g, xs), ps.Embedding("m", vocabulary, width).Apply(g, ms), xs, ms)
	labels := &nn.Labels{}
	for i := range len(xs.IDs) + len(ms.IDs) {
		labels.Add(i%5, 0.1+0.1*float32(i%3))
	}
	g.Minimize(ps.Dense("classes", width, 5).Loss(g, y, labels))
	return g, ps
}

func TestGradients(t *testing.T) {
	for _, layers := range []map[string]layer{encoders, decoders} {
		for name, l := range layers {
			t.Run(name, func(t *testing.T) {
				g, ps := classify(newEngine(t), l)
				nntest.CheckGradients(t, g, ps)
			})
		}
	}
}

// A search whose hypotheses swap, split and end must see what teacher forcing sees.
func TestSearchStepsMatchWholeSequences(t *testing.T) {
	for name, l := range decoders {
		t.Run(name, func(t *testing.T) {
			e, ps := newEngine(t), nn.NewParams(2)
			decode, words := l(ps), ps.Embedding("words", vocabulary, width)
			build := func(xs, ms *nn.Tokens) (*nn.Graph, *nn.Node) {
				constants, g := nn.NewGraph(e), nn.NewGraph(e)
				y := decode(g, constants, words.Apply(g, xs), words.Apply(constants, ms), xs, ms)
				run(t, constants)
				return g, y
			}
			step, memory := &nn.Tokens{Search: nn.NewSearch(e)}, []int{9, 7, 5}
			g, stepped := build(step, tokens([]int{3, 1}, memory))
			advance := func(parents []int, first, second []int) {
				if parents != nil {
					step.Search.Advance(parents)
				}
				step.Reset()
				step.Add(first...)
				step.Add(second...)
				run(t, g)
			}
			step.Search.Start(2, 4)
			advance(nil, []int{1, 1}, []int{1, 2})
			advance([]int{0, 0, 3, 2}, []int{4, 5}, []int{6, 7})
			advance([]int{2, 3}, nil, []int{8, 9})
			advance([]int{1, 1}, nil, []int{3, 4})

			whole, forced := build(tokens([]int{1, 7, 9, 4}), tokens(memory))
			run(t, whole)
			for j, want := range forced.Value().Row(3) {
				if got := stepped.Value().Row(1)[j]; !(math.Abs(float64(got-want)) < 1e-5) {
					t.Fatalf("element %d is %v step by step, and %v at once", j, got, want)
				}
			}
		})
	}
}

func TestAdamsFirstUpdateIsTheRate(t *testing.T) {
	ps := nn.NewParams(1)
	ps.Norm("norm", 2)
	p, adam := ps.List[0], nn.NewAdam(newEngine(t), ps, 1)
	copy(p.Grad.Data, []float32{30, -40, 0, 0})
	if err := adam.Update(0.25); err != nil {
		t.Fatal(err)
	}
	first := adam.Tensors()[2].Value.Data // a tenth of the gradient, clipped to norm 1
	for i, want := range []float64{0.75, 1.25, 0, 0, 0.06, -0.08, 0, 0, 0, 0, 0, 0} {
		if got := slices.Concat(p.Value.Data, first, p.Grad.Data)[i]; math.Abs(float64(got)-want) > 1e-5 {
			t.Errorf("value %d is %v, want %v", i, got, want)
		}
	}
	p.Grad.Data[0] = float32(math.NaN())
	if err := adam.Update(0.25); !errors.Is(err, nn.ErrDiverged) {
		t.Errorf("a NaN gradient gave %v", err)
	}
}

func TestTrainingGoesOnExactlyFromAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.safetensors")
	start := func() (train func() float64, adam *nn.Adam) {
		e := newEngine(t)
		g, ps := classify(e, decoders["Luong"])
		adam = nn.NewAdam(e, ps, 5)
		return func() float64 {
			for range 20 {
				run(t, g)
				if err := adam.Update(0.02); err != nil {
					t.Fatal(err)
				}
			}
			return g.Cost()
		}, adam
	}
	train, adam := start()
	halfway := train()
	var file bytes.Buffer
	if err := errors.Join(nn.Write(&file, adam.Tensors()), os.WriteFile(path, file.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	want := train()

	train, adam = start()
	train() // to leave packed weights that the load must replace
	train()
	if err := nn.Load(path, adam.Tensors()); err != nil {
		t.Fatal(err)
	}
	if got := train(); got != want || got >= halfway {
		t.Errorf("the cost went from %v to %v, and to %v without a break", halfway, got, want)
	}
	if err := nn.Load(path, []nn.Tensor{{Name: "x", Value: kernel.NewMat(1, 1)}}); err == nil {
		t.Error("a tensor of another shape was loaded")
	}
}

func TestAGraphThatHasRunCanBeCollected(t *testing.T) {
	g, ps := classify(newEngine(t), decoders["Luong"])
	run(t, g)
	weights := weak.Make(ps.List[0])
	for range 100 { // the machine's goroutine may take a moment to end
		if runtime.GC(); weights.Value() == nil {
			return
		}
	}
	t.Error("the weights are still in memory")
}

func TestPanicInAnOpIsAnError(t *testing.T) {
	g := nn.NewGraph(newEngine(t))
	nn.NewParams(1).Embedding("words", 3, width).Apply(g, tokens([]int{7}))
	if err := g.Run(); err == nil || !strings.Contains(err.Error(), "lookupOp") {
		t.Errorf("got %v", err)
	}
}
