package mueller

import (
	"math/rand/v2"
	"testing"

	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/models/modeltest"
	"github.com/ctrltext/ctrltext/nn/nntest"
)

func TestReconstructsAndRevisesUpward(t *testing.T) {
	data := corpustest.Load(t, "sample-formalization")
	env := modeltest.Env(t, data)
	s := modeltest.Configure(t, Method, `{"embedding": 24, "width": 48, "latent": 16, "batch": 16, "learning_rate": 0.01, "updates": 800}`).(*system)
	var results []modeltest.Result
	for _, s.Radius = range []float32{0, 6} {
		g, err := s.Fit(t.Context(), env)
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, modeltest.Try(t, g, data.Test, ""))
	}
	if still, moved := results[0], results[1]; still.InputBLEU < 25 || moved.Readability < 1.03*still.Readability {
		t.Errorf("BLEU is %.1f, and revision takes readability from %.3f to %.3f", still.InputBLEU, still.Readability, moved.Readability)
	}
}

func TestGradients(t *testing.T) {
	s := modeltest.Configure(t, Method, `{"embedding": 5, "width": 6, "latent": 3, "layers": 2}`).(*system)
	n, err := s.newNetwork(modeltest.Env(t, corpustest.Load(t, "sample-formalization")))
	if err != nil {
		t.Fatal(err)
	}
	o := n.newObjective(1)
	o.kl.weight = 2
	o.setBatch(n.train[:2], rand.New(rand.NewPCG(1, 1)))
	nntest.CheckGradients(t, o.autoencoding, n.params)
}

func TestClimbEndsAtTheTopOfTheEllipsoid(t *testing.T) {
	// With σ = (1, 2), the highest point of 3a + 2b at radius 5 is σ∘(3, 4) from the mean.
	mean, logVariance := []float32{1, -1}, []float32{0, 1.3862944}
	z := []float32{1, -1}
	for range 20 {
		climb(z, []float32{3, 2}, mean, logVariance, 5)
	}
	if length([]float32{z[0] - 4, z[1] - 7}) > 1e-4 {
		t.Errorf("got %v", z)
	}
}
