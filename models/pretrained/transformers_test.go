package pretrained_test

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/models/pretrained"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

var awkward = []string{
	"Café Sicilia isn't cheap: £20–25 (per head).", "  two  spaces,\ttab\nand a line \r\n", "İstanbul ΟΔΟΣ Straße ǅ ﬁne", "e\u0301 Å Å ệ 한국어",
	"北京 is 大, カタカナ too", "👩‍👩‍👧 ok👍🏽 \ufe0f", "zero\u200bwidth soft\u00adhyphen nbsp\u00a0here \u2028 \u3000x", "nul\x00 bell\a \ufffd \ue000 \u0085 \v",
	"I'm DON'T we'll 'tis ''quoted'' ’curly’", "مرحبا שלום नमस्ते ไทย", "x²+½=3.14e-7 ①, $5^2 |a|~b `c`", strings.Repeat("long", 30) + " " + strings.Repeat("a", 99), "a", "",
}

// texts adds seeded mixtures of the awkward ones and, with a mirror, 10,000 real sentences.
func texts(t *testing.T) []string {
	all, runes, rng := slices.Clone(awkward), []rune(strings.Join(awkward[:11], "")), rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var b strings.Builder
		for range rng.IntN(12) {
			b.WriteRune(runes[rng.IntN(len(runes))])
		}
		all = append(all, b.String())
	}
	if os.Getenv(download.MirrorVariable) == "" {
		return all
	}
	for _, name := range []string{"nba", "restaurant", "simplification", "formalization"} {
		data := corpustest.Load(t, name)
		convention := text.ConventionOf(data.Task, data.Train)
		for i := range 2500 {
			all = append(all, convention.Plain(data.Train[i*len(data.Train)/2500].Reference))
		}
	}
	return all
}

func TestEqualsTransformers(t *testing.T) {
	python, names := os.Getenv("CTRLTEXT_TEST_PYTHON"), strings.Fields(os.Getenv("CTRLTEXT_TEST_MODELS"))
	if python == "" || len(names) == 0 {
		t.Skip("set CTRLTEXT_TEST_PYTHON to a Python that has transformers, and CTRLTEXT_TEST_MODELS to models of the hub")
	}
	all := texts(t)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			files, err := pretrained.Source{Name: name}.Fetch(t.Context())
			check(t, err)
			m, err := files.Load(0)
			check(t, err)
			want := askTransformers(t, python, name, all)
			for i, s := range all {
				if got := m.Encode(s).IDs; !slices.Equal(got, want.IDs[i]) {
					t.Errorf("%+q is %v, want %v", s, got, want.IDs[i])
				}
			}
			var batch []pretrained.Encoding
			var wantStates, wantLogits []float32
			for i, output := range want.Outputs {
				batch = append(batch, m.EncodePair(all[i], all[i+1]))
				wantStates, wantLogits = append(wantStates, output.States...), append(wantLogits, output.Logits...)
			}
			states, logits := outputs(t, m, batch)
			t.Logf("%d texts; states differ by at most %.2g, and logits by %.2g", len(all), gap(t, states, wantStates), gap(t, logits, wantLogits))
		})
	}
}

type expected struct {
	IDs     [][]int
	Outputs []struct{ States, Logits []float32 }
}

func askTransformers(t *testing.T, python, name string, texts []string) (want expected) {
	input, err := json.Marshal(texts)
	check(t, err)
	var printed bytes.Buffer
	script := exec.CommandContext(t.Context(), python, "testdata/expected.py", name)
	script.Stdin, script.Stderr = bytes.NewReader(input), &printed
	output, err := script.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &printed)
	}
	check(t, json.Unmarshal(output, &want))
	return want
}

// outputs returns all states, and the logits of a classifier or of each sequence's next token.
func outputs(t *testing.T, m *pretrained.Model, batch []pretrained.Encoding) (states, logits []float32) {
	engine, err := kernel.NewEngine(false)
	check(t, err)
	pass, classifier, lasts := m.NewPass(engine), m.NewPass(engine), &nn.Tokens{}
	node := pass.States()
	var scores *nn.Node
	if m.Labels != nil {
		scores = classifier.Logits()
	} else if m.Shape.Causal {
		at := -1
		for _, e := range batch {
			at += len(e.IDs)
			lasts.Add(at)
		}
		scores = m.Vocabulary().Apply(pass.Graph, nn.Select(pass.Graph, node, lasts))
	}
	check(t, pass.Run(batch...))
	if check(t, classifier.Run(batch...)); scores != nil {
		logits = scores.Value().Data
	}
	return node.Value().Data, logits
}

func gap(t *testing.T, got, want []float32) (worst float64) {
	if len(got) != len(want) {
		t.Fatalf("got %d numbers, want %d", len(got), len(want))
	}
	for i := range want {
		worst = max(worst, math.Abs(float64(got[i]-want[i])))
	}
	if !(worst <= 1e-3) {
		t.Errorf("outputs differ by %v", worst)
	}
	return worst
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
