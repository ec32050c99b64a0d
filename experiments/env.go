package experiments

import (
	"context"
	"iter"

	"github.com/ctrltext/ctrltext/corpus"
)

// Precision is the number format of the operands of matrix products. Sums and
// weights are always float32.
type Precision string

// The precisions that a run can have.
const (
	Float32  Precision = "float32"
	BFloat16 Precision = "bfloat16"
)

// A Device is what networks run on.
type Device string

// The devices that a run can have.
const (
	CPU  Device = "cpu"
	CUDA Device = "cuda"
)

// Resources is what the harness lends to one piece of work.
type Resources struct {
	// Dir is an existing folder that belongs to this work alone.
	Dir string
	// Device is CUDA only if the method or metric is Accelerated.
	Device Device
	// Threads says how many cores the work may use now. The answer changes as
	// other work starts and ends, and must not affect any result.
	Threads func() int
	// Progress takes the share of the work that is done, from 0 to 1.
	Progress func(done float64)
	// Probe is nil unless the work is only being timed. Use it through Range.
	Probe func(n int) iter.Seq[int]
}

// Range counts from 0 up to n. It stops after the first few if the work is only being
// timed, and the harness then takes the rest to last as long.
func (r Resources) Range(n int) iter.Seq[int] {
	if r.Probe != nil {
		return r.Probe(n)
	}
	return func(yield func(int) bool) {
		for i := 0; i < n && yield(i); {
			i++
		}
	}
}

// Env is all that a system may learn from. Nothing in it leads to the test split.
type Env struct {
	Resources
	// Dataset is the name that tables give the data.
	Dataset string
	Task    corpus.Task
	// Train has an instance for each human answer. It has no answers if the method is Unsupervised.
	Train []corpus.Instance
	// Labels and Goals are the dataset's wording of its types and its levels, if it has any.
	Labels corpus.Labels
	Goals  map[corpus.Control]string
	// Language is the dataset's, and so may be nil.
	Language *corpus.Language
	// Dev scores checkpoints. It is nil for a Stage, and unless Method.UsesDev.
	Dev Dev
	// Seed is the only allowed source of randomness.
	Seed      uint64
	Precision Precision
	// StageDir holds the result of the system's Stage, if it has one. It is
	// shared, so only read it.
	StageDir string
	// SharedDir is one folder for all the runs of a log, which may work in it at once, and from
	// several hosts. It may not exist yet.
	SharedDir string
	// Plot adds a point to the named learning curve.
	Plot func(curve string, update int, value float64)
}

// Dev lets a system choose a checkpoint without seeing the answers or the judges.
type Dev interface {
	// Inputs returns a fixed sample of the dev split, the same for every system.
	Inputs() []corpus.Input
	// Score rates the outputs for Inputs by content and style together; higher is
	// better. A system calls it at each checkpoint, the last update included, and
	// keeps the first checkpoint with the highest score.
	Score(ctx context.Context, update int, outputs []corpus.Sentence) (float64, error)
}
