package runs_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
)

// readWeights finds an empty file damaged.
func readWeights(dir string) error {
	path := filepath.Join(dir, "weights")
	weights, err := os.ReadFile(path)
	if err == nil && len(weights) == 0 {
		return whole.Damaged{Path: path}
	}
	return err
}

func TestARunWithADamagedCheckpointStartsAgain(t *testing.T) {
	l := newLab(t)
	l.fit = func(_ context.Context, _ *toy, env *experiments.Env) error {
		return errors.Join(os.WriteFile(filepath.Join(env.Dir, "weights"), nil, 0o666), errors.New("killed"))
	}
	l.equal(false, l.run("{use: toy}") == nil)
	l.fit = func(_ context.Context, _ *toy, env *experiments.Env) error {
		if runs.Exists(filepath.Join(env.Dir, "weights")) {
			return readWeights(env.Dir)
		}
		return nil
	}
	l.must(l.run("{use: toy}"))
}

func TestASpoiltStageIsBuiltOnceMore(t *testing.T) {
	for _, spoil := range []func(string) error{os.Remove, func(path string) error { return os.Truncate(path, 0) }} {
		l := newLab(t)
		var builds atomic.Int32
		l.build = func(context.Context) error { builds.Add(1); return nil }
		l.fit = func(_ context.Context, _ *toy, env *experiments.Env) error { return readWeights(env.StageDir) }
		l.must(l.run("{use: toy, with: {warmup: 1}}"))
		l.must(spoil(filepath.Join(l.folders.Out, "_work", l.logged()["toy"].Stage, "weights")))
		l.limits.Jobs = 3
		l.must(l.run("{use: toy, with: {warmup: 1}, sweep: {tag: [a, b, c]}}"))
		l.equal(int32(2), builds.Load())
	}
}
