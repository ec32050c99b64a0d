package train

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn"
)

const (
	// StateFile holds the latest weights, with all that training needs to go on.
	StateFile = "state.safetensors"
	// ModelFile holds the weights that [Trainer.Fit] chose.
	ModelFile = "model.safetensors"
	bestFile  = "best.safetensors"
)

// Save writes a safetensors file, which appears whole or not at all.
func Save(path string, tensors []nn.Tensor) error {
	return whole.Write(path, 0o666, func(w io.Writer) error { return nn.Write(w, tensors) })
}

// Load reads what [Save] wrote, or finds it [whole.Damaged].
func Load(path string, tensors []nn.Tensor) error {
	err := nn.Load(path, tensors)
	if errors.Is(err, nn.ErrDamaged) {
		return whole.Damaged{Path: path}
	}
	return err
}

// LoadModel reads the weights that [Trainer.Fit] left in a folder.
func LoadModel(dir string, params *nn.Params) error {
	return Load(filepath.Join(dir, ModelFile), params.Tensors())
}

func (t *Trainer) path(name string) string { return filepath.Join(t.Env.Dir, t.Prefix+name) }

// shared returns the state that pretraining hands on.
func (t *Trainer) shared() []nn.Tensor {
	if t.PlotEvery == 0 {
		return t.optimiser().Tensors()
	}
	return append(t.optimiser().Tensors(), t.recentLoss.Tensor("recent_loss"))
}

func (t *Trainer) state() []nn.Tensor {
	state := append(t.shared(), t.Extra...)
	if s := t.selection; s != nil {
		state = append(state, s.bestScore.Tensor("best_score"), s.sinceBest.Tensor("since_best"))
	}
	return state
}

func (t *Trainer) save() error { return Save(t.path(StateFile), t.state()) }

// resume goes on from the saved state, or else from any pretraining.
func (t *Trainer) resume() error {
	switch err := Load(t.path(StateFile), t.state()); {
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case t.Pretrain == 0:
		return nil
	}
	return Load(filepath.Join(t.Env.StageDir, StateFile), t.shared())
}

// A selection keeps the checkpoint that scores best on dev.
type selection struct {
	writer experiments.Generator
	// sinceBest counts the checkpoints from the best one on.
	bestScore, sinceBest nn.Scalar
}

// Fit trains a system's model, for [LoadModel]. It keeps the checkpoint at which writer
// scores best on dev or, if writer is nil, the last.
func (t *Trainer) Fit(ctx context.Context, writer experiments.Generator) error {
	if writer != nil {
		t.selection = &selection{writer: writer}
	}
	err := t.run(ctx)
	if err == nil && (writer == nil || t.selection.sinceBest[0] == 0) {
		err = Save(t.path(bestFile), t.Params.Tensors())
	}
	if err != nil {
		return err
	}
	// The state is most of a run's disk space. It goes first, since it relies on the best file.
	if err := os.RemoveAll(t.path(StateFile)); err != nil {
		return err
	}
	return os.Rename(t.path(bestFile), t.path(ModelFile))
}

// check scores a checkpoint, if one is due after that many updates.
func (t *Trainer) check(ctx context.Context, updates int) error {
	s := t.selection
	if s == nil || updates != t.Updates && (updates-t.Pretrain)%t.CheckEvery != 0 {
		return nil
	}
	t.Engine.Recycle()
	outputs, err := s.writer.Generate(ctx, t.Env.Dev.Inputs())
	t.Engine.Recycle()
	if err != nil {
		return err
	}
	score, err := t.Env.Dev.Score(ctx, updates, outputs)
	if err != nil {
		return err
	}
	if s.sinceBest[0] > 0 && float32(score) <= s.bestScore[0] {
		s.sinceBest[0]++
		return nil
	}
	s.bestScore[0], s.sinceBest[0] = float32(score), 1
	return Save(t.path(bestFile), t.Params.Tensors())
}

func (t *Trainer) outOfPatience() bool {
	return t.selection != nil && t.Patience > 0 && int(t.selection.sinceBest[0]) > t.Patience
}
