package cmd_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/experiments"
)

// tasteMetric stands in for a learned judge: its weights are the name of the instruction
// set that it was trained on, which scripts give as KERNEL.
var tasteMetric = experiments.Metric{
	Name: "taste", Version: 1,
	Scores: []experiments.Score{{Name: "taste", Value: func(sum []float64) float64 { return sum[0] / sum[1] }}},
	Prepare: func(_ context.Context, _ *corpus.Dataset, res experiments.Resources) (experiments.Scorer, error) {
		path := filepath.Join(res.Dir, "weights")
		weights, err := whole.ReadGob[string](path)
		if errors.Is(err, fs.ErrNotExist) {
			weights = os.Getenv("KERNEL")
			err = whole.WriteGob(path, weights)
		}
		return taste{weights: weights}, err
	},
}

type taste struct {
	length
	weights string
}

func (t taste) Signature() string { return "judge:" + t.weights }
