// Package experiments defines what systems and metrics must provide, and the
// specs that combine them with datasets and seeds.
package experiments

import (
	"context"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
)

// A Method is a kind of system, which a spec names under "use".
type Method struct {
	Name    string
	Summary string
	// Version is part of each result's identity. Raise it whenever the same
	// settings would give other outputs. Left at 0, it changes with every change
	// to the program, which suits a method that is still being written.
	Version int
	// Deterministic methods ignore the seed and the precision, so they run once.
	Deterministic bool
	// NeedsReferenceRecord asks for x′ when generating. The paper allows only x
	// and y′ there, so reports mark such methods.
	NeedsReferenceRecord bool
	// IgnoresDev methods choose no checkpoints, so they need not wait for the judges.
	IgnoresDev bool
	// ReadyMade methods hold answers to the test split, and can write no others.
	ReadyMade bool
	// Accelerated methods run on the device that the user chooses, others on the CPU.
	Accelerated bool
	// New returns a pointer to a struct that holds the default settings. A spec's
	// "with" is decoded into it, by the fields' json tags.
	New func() System
}

// UsesDev says whether the method's runs get an Env.Dev.
func (m Method) UsesDev() bool { return !m.Deterministic && !m.IgnoresDev }

// A System is a method's settings, ready to learn from a dataset.
type System interface {
	Fit(ctx context.Context, env *Env) (Generator, error)
}

// A Generator writes one sentence for each input, in order.
type Generator interface {
	Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error)
}

// A Loader is a System that can write again, without training, from what Fit left
// in env.Dir. env holds the same training split, and no Dev.
type Loader interface {
	Load(ctx context.Context, env *Env) (Generator, error)
}

// A Validator is a System that can refuse its settings before any work starts.
type Validator interface {
	Validate() error
}

// A Staged system begins with work that other systems may share.
type Staged interface {
	// Stage returns that work, or nil if there is none.
	Stage() Stage
}

// A Stage is shared work, such as pretraining. Two runs share it when it has
// the same JSON encoding, method version, dataset, seed and precision, so its
// exported fields must be exactly the settings that it depends on.
type Stage interface {
	// Build leaves its result in env.Dir.
	Build(ctx context.Context, env *Env) error
}

// An Estimator is a System or Stage that knows roughly how long it takes on one
// core of this machine. A system counts fitting and generating, but not its
// stage. Estimates must be quick.
type Estimator interface {
	Estimate(size Size, precision Precision) time.Duration
}

// Size is what an estimate needs to know of a dataset.
type Size struct {
	Train, Dev, Test int     // instances; Dev counts those in Env.Dev
	Words            int     // distinct tokens in the training sentences
	SentenceLength   float64 // mean tokens
	RecordLength     float64 // mean tuples
}

// A Footprinter is a System or Stage that knows roughly its peak memory.
type Footprinter interface {
	Footprint(size Size) (bytes int64)
}
