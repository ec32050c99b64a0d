package formal

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/modeltest"
	"github.com/ctrltext/ctrltext/models/reward"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/nntest"
)

const small = `{"embedding": 24, "width": 32, "batch": 16, "learning_rate": 0.01, "warmup": 10, "pretrain": 150}`

// staged returns an environment in which the system's stage has been built.
func staged(t *testing.T, system experiments.System, data *corpus.Dataset) *experiments.Env {
	stage, env := modeltest.Env(t, data), modeltest.Env(t, data)
	if err := system.(experiments.Staged).Stage().Build(t.Context(), stage); err != nil {
		t.Fatal(err)
	}
	env.StageDir = stage.Dir
	return env
}

func fit(t *testing.T, system experiments.System, env *experiments.Env) experiments.Generator {
	t.Helper()
	g, err := system.Fit(t.Context(), env)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestLearnsToCopyAndThenToObey(t *testing.T) {
	data := corpustest.Load(t, "sample-formalization")
	system := modeltest.Configure(t, WithPredictor, small, `{"updates": 700, "predictor_updates": 150}`)
	env := staged(t, system, data)

	// It is longer than any training sentence, and has words that training lacks.
	strange := corpus.Fields("my Kid will fix the żurek in Oz for 77 days , and our big doctor needs that odd quux soon")
	own := modeltest.Env(t, data)
	own.StageDir = env.StageDir
	copier := fit(t, modeltest.Configure(t, Autoencoder, small), own)
	if r := modeltest.Try(t, copier, data.Test, ""); r.InputBLEU < 90 {
		t.Errorf("the autoencoder's BLEU is %.1f", r.InputBLEU)
	}

	g := fit(t, system, env)
	for _, level := range []corpus.Control{reward.Mid, reward.High} {
		if r := modeltest.Try(t, g, data.Test, level); r.Agreement < 0.7 || r.InputBLEU < 30 {
			t.Errorf("at %s, agreement is %.2f and BLEU to the input %.1f", level, r.Agreement, r.InputBLEU)
		}
	}
	y := modeltest.Try(t, g, []corpus.Instance{{Input: corpus.Input{Reference: strange}}}, reward.High).Outputs[0]
	for _, kept := range []string{"Kid", "żurek", "Oz", "77", "quux"} {
		if !slices.Contains(y, kept) {
			t.Errorf("%q lacks %s", y, kept)
		}
	}
}

func TestResumesExactlyAndOutlivesItsStage(t *testing.T) {
	data := corpustest.Load(t, "sample-formalization")
	data.Train = data.Train[:100]
	system := modeltest.Configure(t, WithPredictor, small, `{"pretrain": 20, "updates": 80, "check_every": 20, "predictor_updates": 9}`)
	whole := staged(t, system, data)
	straight := fit(t, system, whole)
	want := modeltest.Try(t, straight, data.Test, reward.High)

	broken := modeltest.Env(t, data)
	broken.StageDir, broken.Threads = whole.StageDir, func() int { return 2 }
	for _, updates := range []int{20, 7} { // to the end of a round, and into the next
		ctx, cancel := context.WithCancel(t.Context())
		broken.Progress = func(float64) {
			if updates--; updates == 0 {
				cancel()
			}
		}
		if _, err := system.Fit(ctx, broken); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
	}
	broken.Progress = func(float64) {}
	fit(t, system, broken)
	if err := os.RemoveAll(whole.StageDir); err != nil {
		t.Fatal(err)
	}
	got, err := system.(experiments.Loader).Load(t.Context(), broken)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, modeltest.Try(t, got, data.Test, reward.High)); diff != "" {
		t.Error(diff)
	}
	unbroken := straight.(*Writer).network.Params.Tensors()
	for i, tensor := range got.(*Writer).network.Params.Tensors() {
		if !slices.Equal(tensor.Bytes(), unbroken[i].Bytes()) {
			t.Errorf("%s differs", tensor.Name)
		}
	}
}

func TestGradientsThroughThePredictor(t *testing.T) {
	examples := []Example{
		{corpus.Fields("a big cat"), corpus.Fields("a large cat"), reward.High},
		{corpus.Fields("zoe is big today"), corpus.Fields("zoe is huge today"), reward.Mid},
	}
	for _, additions := range []Additions{{}, only(t)} {
		for _, weight := range []float32{0, 1} { // L₂ alone, and with L₁
			n := tinyNetwork(t, additions)
			teacher, p := n.newLossGraph(weight), newPredictor(n, 4, 1)
			p.guide(n, teacher, 0.5)
			p.read(examples[:1], 50)
			teacher.batch.set(examples, weight)
			if weight == 0 { // Only L₁ reaches the pointer.
				n.Params.List = slices.DeleteFunc(n.Params.List, func(p *nn.Param) bool { return p.Name == "copy.keys.weight" || p.Name == "copy.marks.weight" })
			}
			nntest.CheckGradients(t, teacher.graph, n.Params)
		}
	}
}
