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
	"time"

	"github.com/google/renameio/v2"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn"
)

const (
	// stateFile holds a training that is not yet complete.
	stateFile = "state.safetensors"
	saveEvery = 45 * time.Second
)

// A Trained judge knows its accuracy and the hash of its weights.
type Trained struct {
	Checks []experiments.Check `json:"checks"`
	Hash   string              `json:"hash"`
}

// Audit implements experiments.Audited.
func (t Trained) Audit() []experiments.Check { return t.Checks }

// A Course is how a judge is taught and examined.
type Course struct {
	// Draw returns the cases of an update, from the training pairs. It may return none.
	Draw func(update int) []Case
	// Audit measures the trained judge.
	Audit func(ctx context.Context) ([]experiments.Check, error)
}

// Prepare loads the weights from res.Dir, or trains them and leaves them there.
func (r *Reader) Prepare(ctx context.Context, res experiments.Resources, course Course) (t Trained, err error) {
	weights, summary := filepath.Join(res.Dir, "judge.safetensors"), filepath.Join(res.Dir, "judge.json")
	data, err := os.ReadFile(summary)
	if !errors.Is(err, fs.ErrNotExist) {
		if err = errors.Join(err, json.Unmarshal(data, &t), nn.Load(weights, r.params.Tensors())); err != nil || t.Hash != r.hash() {
			return t, errors.Join(fmt.Errorf("the cached judge is damaged; delete %s to train it again", res.Dir), err)
		}
		return t, nil
	}

	if err := r.train(ctx, res, course); err != nil {
		return t, err
	}
	if t.Checks, err = course.Audit(ctx); err != nil {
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
	if err := renameio.WriteFile(summary, data, 0o644, renameio.WithTempDir(res.Dir)); err != nil {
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

func (r *Reader) train(ctx context.Context, res experiments.Resources, course Course) error {
	const warmup, clip = 50, 5
	defer r.engine.SetThreads(1) // scoring runs beside other work
	g := nn.NewGraph(r.engine)
	g.Minimize(r.output.Loss(g, r.ponder(g), &r.labels))
	adam := nn.NewAdam(r.engine, r.params, clip)
	state := filepath.Join(res.Dir, stateFile)
	if err := nn.Load(state, adam.Tensors()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	learnt, saved := adam.Updates(), time.Now()
	for update := range r.design.Updates {
		// Draw may have a state of its own, so a resumed training draws its past again.
		cases := course.Draw(update)
		if len(cases) == 0 {
			continue
		}
		if learnt--; learnt >= 0 {
			continue
		}
		if stopped := ctx.Err(); stopped != nil || time.Since(saved) > saveEvery {
			if err := errors.Join(stopped, nn.Save(state, adam.Tensors())); err != nil {
				return err
			}
			saved = time.Now()
		}
		r.feed(cases)
		r.engine.SetThreads(res.Threads())
		g.Seed(uint64(update))
		if err := g.Run(); err != nil {
			return err
		}
		done := float64(update) / float64(r.design.Updates)
		if err := adam.Update(r.design.LearningRate * min(float64(update+1)/warmup, 1-done)); err != nil {
			return err
		}
		res.Progress(done)
	}
	return nn.Save(state, adam.Tensors()) // The audit takes time too.
}

// Updates returns the length of training: some epochs, within fixed bounds.
func Updates(instances, perUpdate, epochs, most int) int {
	const least = 200
	return min(max(epochs*instances/perUpdate, least), most)
}
