package manipulation

import (
	"runtime"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/models/modeltest"
)

func TestAFootprintIsALittleUnderWhatTrainingTakes(t *testing.T) {
	env := modeltest.Env(t, corpustest.Load(t, "sample-restaurant"))
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for _, c := range []struct{ width, blocks, batch int }{{256, 0, 1}, {32, 0, 256}, {128, 4, 1}, {32, 2, 96}} {
		p := defaultProposed()
		p.Width, p.Blocks, p.Heads, p.Batch = c.width, c.blocks, 8, c.batch
		before := heap()
		_, trainer, err := p.newTrainer(env, p.objective)
		if err == nil {
			err = trainer.Step(0)
		}
		if share := p.footprint(env.Train).Bytes() / (heap() - before); err != nil || share < 0.5 || share > 1 {
			t.Errorf("%+v: the footprint is %.2f of the truth: %v", c, share, err)
		}
		runtime.KeepAlive(trainer)
	}
}

func TestTooManyWeightsAreRefusedWithTheSettings(t *testing.T) {
	s := defaultTransformer()
	s.Width, *s.Blocks = 2048, 24
	if err := s.Validate(); err == nil || !strings.Contains(err.Error(), "4.0 billion weights, over the limit of 1 billion") {
		t.Errorf("got %v", err)
	}
}
