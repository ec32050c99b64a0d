package judge

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn"
)

// prepare trains a tiny judge in a folder, and is interrupted after stop updates.
func prepare(t *testing.T, dir string, stop int) (hash string, updates int, err error) {
	r, err := NewReader(experiments.CPU, Design{
		Tokens: []Feature{{IDs: 5, Width: 8}}, StateWidth: 8, Places: 1, Hidden: []int{8}, Labels: 3, Updates: 30, LearningRate: 0.1,
		NewEncoder: func(*nn.Params, int) Encoder {
			return func(g *nn.Graph, x *nn.Node, _ *nn.Tokens) *nn.Node { return nn.Dropout(g, x, 0.1) }
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	random := rand.New(rand.NewPCG(1, 2))
	progress := func(float64) {
		if updates++; updates == stop {
			cancel()
		}
	}
	trained, err := r.Prepare(ctx, experiments.Resources{Dir: dir, Threads: func() int { return 1 }, Progress: progress}, Data{
		Draw: func(update int) []Case {
			if update%3 == 0 {
				return nil
			}
			return []Case{{Tokens: [][]int{{random.IntN(5)}}, Questions: []Question{{Places: []int{0}, Label: random.IntN(3), Weight: 1}}}}
		},
		Audit: func(context.Context) ([]experiments.Check, error) { return nil, nil },
	})
	return trained.Hash, updates, err
}

func TestInterruptedTrainingResumes(t *testing.T) {
	want, all, err := prepare(t, t.TempDir(), 0)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if _, _, err := prepare(t, dir, 7); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if got, updates, err := prepare(t, dir, 0); got != want || updates != all-7 || err != nil {
		t.Errorf("got %s after %d more updates, and want %s after %d in all: %v", got, updates, want, all, err)
	}
}
