package experiments

import (
	"context"

	"github.com/ctrltext/ctrltext/corpus"
)

// A Metric is one way of examining outputs. It can yield several scores, as the
// relation extractor yields precision and recall.
type Metric struct {
	Name string
	// Version is part of each score's signature. Raise it whenever the same
	// outputs would get other statistics. Left at 0, it changes with every change
	// to the program.
	Version int
	Scores  []Score
	// Needs limits the datasets that the metric can score. If it has controls, outputs
	// that were asked for none get no score.
	Needs Needs
	// Prepare readies the metric for a dataset. A learned judge trains here, on
	// the training pairs alone, and keeps the result in res.Dir. That folder is
	// cached by name, version and training pairs, and is locked during the call.
	Prepare func(ctx context.Context, data *corpus.Dataset, res Resources) (Scorer, error)
	// General says that Prepare keeps nothing of the dataset in its folder, so that all datasets share one.
	General bool
	// Sample, unless it is 0, limits a costly metric to that many test instances, the same for all systems.
	// Value must then be a mean over sentences.
	Sample int
	// Probeable and Accelerated are as for a [Method].
	Probeable, Accelerated bool
	// Close, unless it is nil, ends what the scorers have kept running. It is called once a spec's work is over.
	Close func()
}

// A Score is one column of a results table.
type Score struct {
	Name          string // as specs write it
	Title         string // as tables print it
	Summary       string // what it measures, in a sentence for a newcomer
	Aspect        Aspect
	LowerIsBetter bool
	// Selects marks the scores, from 0 to 100, that choose checkpoints on the
	// datasets that usually report them.
	Selects bool
	// Value turns Verdict.Stats, summed over any set of sentences, into the score.
	// It is finite for all sums, zeros included.
	Value func(sum []float64) float64
}

// An Aspect is what a score measures.
type Aspect string

// The aspects that the paper evaluates.
const (
	Content Aspect = "content"
	Style   Aspect = "style"
	Fluency Aspect = "fluency"
)

// A Scorer is a metric prepared for one dataset. It is safe for concurrent use.
type Scorer interface {
	// Score returns one verdict for each instance and its output.
	Score(ctx context.Context, instances []corpus.Instance, outputs []corpus.Sentence) ([]Verdict, error)
	// Signature states the settings and, for a learned judge, the hash of its
	// weights, as in "blocks:3|judge:1a2b3c4d". The harness adds the metric's name
	// and version and the hash of the data.
	Signature() string
}

// A TextScorer is a Scorer that may ask for ordinary text in place of tokens. Its outputs
// are then split at their spaces alone, and its instances have ReferenceText and Answers.
type TextScorer interface {
	ReadsText() bool
}

// An Audited scorer has measured its own accuracy on the test split.
type Audited interface {
	Audit() []Check
}

// A Check is one measure of a judge's accuracy, from 0 to 100.
type Check struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// A Verdict is what a metric makes of one output.
type Verdict struct {
	// Stats add up over sentences, so resampling only has to sum them again. All
	// verdicts of a metric have as many.
	Stats    []float64 `json:"stats"`
	Findings []Finding `json:"findings,omitempty"`
}

// A Finding says how an output treats one fact.
type Finding struct {
	Kind  FindingKind  `json:"kind"`
	Tuple corpus.Tuple `json:"tuple"`
	// Places says which tokens of the output hold the fact, counted from 0, as far as the metric can tell.
	Places []int `json:"places,omitempty"`
}

// FindingKind classifies a Finding.
type FindingKind string

// The kinds of finding.
const (
	Stated  FindingKind = "stated"  // in x and in the output
	Missing FindingKind = "missing" // in x but not in the output
	Stale   FindingKind = "stale"   // left over from x′
	Wrong   FindingKind = "wrong"   // in the output but in neither record
)

// Percent is 0 where there is nothing to count.
func Percent(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * (part / whole)
}

// Sum adds up the statistics of one or more verdicts, which all have as many.
func Sum(verdicts []Verdict) []float64 {
	sum := make([]float64, len(verdicts[0].Stats))
	for _, v := range verdicts {
		for i, stat := range v.Stats {
			sum[i] += stat
		}
	}
	return sum
}
