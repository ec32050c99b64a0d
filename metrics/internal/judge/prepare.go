package judge

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
)

// A Trained judge knows its accuracy and the hash of its weights.
type Trained struct {
	Checks []experiments.Check `json:"-"`
	Hash   string              `json:"hash"`
}

// Audit implements experiments.Audited.
func (t Trained) Audit() []experiments.Check { return t.Checks }

// Data is what a judge is trained and measured on.
type Data struct {
	// Draw returns the cases of an update, from the training pairs. It may return none.
	Draw func(update int) []Case
	// Audit measures the trained judge.
	Audit func(ctx context.Context) ([]experiments.Check, error)
	// Audited identifies the data that it does so on, since one judge serves any test split.
	Audited string
}

// Prepare loads the weights from res.Dir, or trains them and leaves them there.
func (r *Reader) Prepare(ctx context.Context, res experiments.Resources, on Data) (t Trained, err error) {
	if t.Hash, err = Learn(res.Dir, r.params, func() error { return r.train(ctx, res, on.Draw) }); err != nil {
		return t, err
	}
	path := filepath.Join(res.Dir, fmt.Sprintf("audit-%.20s.json", on.Audited))
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &t.Checks) == nil {
		return t, nil
	}
	if t.Checks, err = on.Audit(ctx); err != nil {
		return t, err
	}
	data, err := json.Marshal(t.Checks)
	return t, cmp.Or(err, whole.WriteFile(path, data, 0o666))
}

// Learn loads a judge's weights from a folder, or else trains them and leaves them there. It returns their hash.
func Learn(dir string, params *nn.Params, training func() error) (string, error) {
	var t Trained
	weights, summary := filepath.Join(dir, "judge.safetensors"), filepath.Join(dir, "judge.json")
	data, err := os.ReadFile(summary)
	if !errors.Is(err, fs.ErrNotExist) {
		if err = cmp.Or(err, train.Load(weights, params.Tensors())); err == nil && (json.Unmarshal(data, &t) != nil || t.Hash != hash(params)) {
			err = whole.Damaged{Path: weights}
		}
		return t.Hash, err
	}
	if err := training(); err != nil {
		return "", err
	}
	t.Hash = hash(params)
	if data, err = json.Marshal(t); err != nil {
		return "", err
	}
	if err := train.Save(weights, params.Tensors()); err != nil {
		return "", err
	}
	// The summary comes after the weights, since it marks the judge as whole.
	if err := whole.WriteFile(summary, data, 0o666); err != nil {
		return "", err
	}
	return t.Hash, os.Remove(filepath.Join(dir, train.StateFile))
}

func hash(params *nn.Params) string {
	h := sha256.New()
	for _, t := range params.Tensors() {
		h.Write(t.Bytes())
	}
	return fmt.Sprintf("%.4x", h.Sum(nil))
}

func (r *Reader) train(ctx context.Context, res experiments.Resources, draw func(update int) []Case) error {
	defer r.engine.SetThreads(1) // scoring runs beside other work
	g := nn.NewGraph(r.engine)
	g.Minimize(r.output.Loss(g, r.features(g), &r.labels))
	trainer := train.Trainer{
		Env: &experiments.Env{Resources: res}, Engine: r.engine, Params: r.params, Objective: train.Minimize(g),
		Budget: train.Budget{Updates: r.design.Updates}, Schedule: train.Triangular(r.design.LearningRate, 50, r.design.Updates), Clip: 5,
		Draw: func(update int) bool {
			cases := draw(update)
			r.feed(cases)
			return len(cases) > 0
		},
	}
	return trainer.Run(ctx)
}

// Updates returns the length of training: some epochs, within fixed bounds.
func Updates(instances, perUpdate, epochs, most int) int {
	const least = 200
	return min(max(epochs*instances/perUpdate, least), most)
}
