package judge

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/internal/whole"
	"github.com/ctrltext/ctrltext/nn"
)

// stateFile holds a training that is not yet complete.
const stateFile = "state.safetensors"

// A Trained judge knows its accuracy and the hash of its weights.
type Trained struct {
	Checks []experiments.Check `json:"checks"`
	Hash   string              `json:"hash"`
}

// Audit implements experiments.Audited.
func (t Trained) Audit() []experiments.Check { return t.Checks }

// A Syllabus is how a judge is taught and examined.
type Syllabus struct {
	// Draw returns the cases of an update, from the training pairs. It may return none.
	Draw func(update int) []Case
	// Audit measures the trained judge.
	Audit func(ctx context.Context) ([]experiments.Check, error)
}

// Prepare loads the weights from res.Dir, or trains them and leaves them there.
func (r *Reader) Prepare(ctx context.Context, res experiments.Resources, syllabus Syllabus) (t Trained, err error) {
	weights, summary := filepath.Join(res.Dir, "judge.safetensors"), filepath.Join(res.Dir, "judge.json")
	data, err := os.ReadFile(summary)
	if !errors.Is(err, fs.ErrNotExist) {
		if err = errors.Join(err, json.Unmarshal(data, &t), nn.Load(weights, r.params.Tensors())); err != nil || t.Hash != r.hash() {
			return t, errors.Join(fmt.Errorf("the cached judge is damaged; delete %s to train it again", res.Dir), err)
		}
		return t, nil
	}

	if err := r.train(ctx, res, syllabus); err != nil {
		return t, err
	}
	if t.Checks, err = syllabus.Audit(ctx); err != nil {
		return t, err
	}
	t.Hash = r.hash()
	if data, err = json.Marshal(t); err != nil {
		return t, err
	}
	if err := nn.Save(weights, r.params.Tensors()); err != nil {
		return t, err
	}
	// The summary comes after the weights, since it marks the judge as whole.
	if err := whole.WriteFile(summary, data, 0o666); err != nil {
		return t, err
	}
	return t, os.Remove(filepath.Join(res.Dir, stateFile))
}

func (r *Reader) hash() string {
	h := sha256.New()
	for _, t := range r.params.Tensors() {
		h.Write(t.Bytes())
	}
	return fmt.Sprintf("%.4x", h.Sum(nil))
}

func (r *Reader) train(ctx context.Context, res experiments.Resources, syllabus Syllabus) error {
	defer r.engine.SetThreads(1) // scoring runs beside other work
	g := nn.NewGraph(r.engine)
	g.Minimize(r.output.Loss(g, r.ponder(g), &r.labels))
	return nn.Course{
		Graph: g, Params: r.params, Updates: r.design.Updates, Warmup: 50, Rate: r.design.LearningRate, Clip: 5,
		Threads: res.Threads, StateFile: filepath.Join(res.Dir, stateFile),
		Feed: func(update int) bool {
			cases := syllabus.Draw(update)
			r.feed(cases)
			return len(cases) > 0
		},
		After: func(update int) { res.Progress(float64(update) / float64(r.design.Updates)) },
	}.Run(ctx)
}

// Updates returns the length of training: some epochs, within fixed bounds.
func Updates(instances, perUpdate, epochs, most int) int {
	const least = 200
	return min(max(epochs*instances/perUpdate, least), most)
}
