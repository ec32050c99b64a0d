// Package experiments holds the contracts of systems, metrics and datasets: all that a
// plugin implements.
package experiments

import (
	"context"
	"path/filepath"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
)

// A Declarer is a System whose settings decide what a Method otherwise fixes.
type Declarer interface {
	// Declare returns the values of the Method fields of the same names.
	Declare() (deterministic, needsReferenceRecord bool)
}

// A DevUser is a System whose settings decide whether it chooses checkpoints, whatever Method.IgnoresDev says.
type DevUser interface {
	UsesDev() bool
}

// A Measurer is a System whose settings may describe a metric instead, when a spec gives its method under "metrics".
type Measurer interface {
	// Metric returns one with a single score, of that name.
	Metric(name string) (Metric, error)
}

// A Variant is a System from a paper, whose settings can make it another design than
// the paper's. Reports mark its rows. Sizes, budgets and weights do not count.
type Variant interface {
	// Departures has a clause for each difference, such as "no values are masked".
	Departures() []string
}

// A Locator is a System with paths among its settings.
type Locator interface {
	// Locate is called after a setting is given, with the absolute folder that its
	// paths are relative to: that of its spec, or for a flag the working folder.
	Locate(setting, dir string)
}

// A FileUser is a System whose results depend on files. A change to any of them
// makes a new run.
type FileUser interface {
	// Files lists the files and folders that one run reads.
	Files(dataset string, seed uint64) ([]string, error)
}

// A FolderUser is like a FileUser, for a system that lives in a folder. Its files go by
// their places there, so the folder may be moved.
type FolderUser interface {
	// Folder returns that folder, and lists the files and folders that all runs read.
	Folder() (dir string, files []string, err error)
}

// Resolve returns a path that is relative to dir, unless it is absolute.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// A Method is a kind of system, which a spec names under "use".
type Method struct {
	Name    string
	Summary string
	// Version is part of each result's identity. Raise it whenever the same
	// settings would give other outputs. Left at 0, it changes with every change
	// to the program, which suits a method that is still being written.
	Version int
	// Needs limits the datasets that a spec may give the method. It is asked for each
	// of the controls there, unless its spec lists others.
	Needs Needs
	// Unsupervised methods rewrite with no human answers, and none choose their checkpoints.
	Unsupervised bool
	// IgnoresControl methods write the same for any control, so they are shown none.
	IgnoresControl bool
	// Deterministic methods ignore the seed and the precision, so they run once.
	Deterministic bool
	// NeedsReferenceRecord asks for x′ when generating. The paper allows only x
	// and y′ there, so reports mark such methods.
	NeedsReferenceRecord bool
	// IgnoresDev methods choose no checkpoints, so they need not wait for the judges.
	IgnoresDev bool
	// ReadyMade methods hold answers to the test split, and can write no others.
	ReadyMade bool
	// Tokenized methods write the dataset's own tokens, so their outputs are scored as they
	// stand. Any other's may be ordinary text, and are read into tokens first.
	Tokenized bool
	// Accelerated methods run on the device that the user chooses, others on the CPU.
	Accelerated bool
	// Probeable methods do all their long loops through [Resources.Range], so the
	// harness can time them by running a little.
	Probeable bool
	// New returns a pointer to a struct that holds the default settings. A spec's
	// "with" is decoded into it, by the fields' json tags.
	New func() System
}

// UsesDev says whether the method's runs get an Env.Dev.
func (m Method) UsesDev() bool { return !m.Deterministic && !m.IgnoresDev }

// For returns the method with what a system's settings decide.
func (m Method) For(system System) Method {
	if d, ok := system.(Declarer); ok {
		m.Deterministic, m.NeedsReferenceRecord = d.Declare()
	}
	if d, ok := system.(DevUser); ok {
		m.IgnoresDev = !d.UsesDev()
	}
	return m
}

// A System is a method's settings, ready to learn from a dataset.
type System interface {
	Fit(ctx context.Context, env *Env) (Generator, error)
}

// A Generator writes one sentence for each input, in order.
type Generator interface {
	Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error)
}

// A Loader is a System that can write again, without training, from what Fit left
// in env.Dir. env holds the same training split, and no Dev. Once such a system is
// fitted, it is only ever loaded.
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
// the same kind, JSON encoding, method version, dataset, seed and precision, so its
// exported fields must be exactly the settings that it depends on.
type Stage interface {
	// Build leaves its result in env.Dir.
	Build(ctx context.Context, env *Env) error
}

// A Kinded stage says what kind of work it is. Any other goes by the name of its type,
// and so is built again when that changes.
type Kinded interface {
	Kind() string
}

// An Estimator is a System or Stage that knows roughly how long it takes on one
// core of this machine. A system counts fitting and generating, but not its
// stage. Estimates must be quick, and give way to the times that the log has measured.
type Estimator interface {
	Estimate(size Size, precision Precision) time.Duration
}

// A Sizer is a System with defaults that follow the data. They are settled before a run gets its identity.
type Sizer interface {
	SizeFor(size Size)
}

// Size is what estimates and defaults need to know of a dataset.
type Size struct {
	Train, Dev, Test int     // instances; Dev counts those in Env.Dev
	Words            int     // distinct tokens in the training sentences
	SentenceLength   float64 // mean tokens
	LongSentence     int     // the tokens that 999 in 1,000 stay within
	RecordLength     float64 // mean tuples
}

// A Footprinter is a System or Stage that knows roughly its peak memory.
type Footprinter interface {
	Footprint(size Size) (bytes int64)
}

// A GPUFootprinter is a System that knows the most memory that it, or its stage, takes on a GPU.
type GPUFootprinter interface {
	GPUFootprint(size Size) (bytes int64)
}
