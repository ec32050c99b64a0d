package runlog

import (
	"context"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// A Scoring names one metric's examination of one run.
type Scoring struct {
	Run     string
	Metric  string
	Version int
}

// An Assessment is what a metric makes of a run's outputs.
type Assessment struct {
	Signature string
	Scores    map[string]float64
	Verdicts  []experiments.Verdict
	// Sample has the positions of the outputs that were scored, and is nil if all were.
	Sample []int
	// Tokens are the outputs as the metric read them. It is nil if that is how they were written, or if nothing was found in them.
	Tokens []corpus.Sentence

	Details map[string]FullDetail
}

// A Judge is a metric prepared for a dataset.
type Judge struct {
	Metric    string
	Signature string
	Audit     []experiments.Check
	Probes    []Probed
}

// Probed counts the pairs in which a score ranks a human sentence above its damaged copy.
type Probed struct {
	Probe   string `json:"probe"`
	Score   string `json:"score"`
	Pairs   int    `json:"pairs"`
	Noticed int    `json:"noticed"`
}

// ScoreNames lists the scores that are stored for a scoring, by the judge with a signature.
func (l *Log) ScoreNames(ctx context.Context, s Scoring, signature string) ([]string, error) {
	return l.column(ctx, `SELECT name FROM scores WHERE (run, metric, version, signature) = (?, ?, ?, ?)`, s.Run, s.Metric, s.Version, signature)
}

// An Inventory lists the stored results. The zero value lists none.
type Inventory struct {
	Done    map[string]bool // by run
	Scores  map[Scoring][]StoredScore
	Timings map[Likeness]Timing
	// Lacks has the scorings whose metric was [Unavailable] when last tried.
	Lacks map[Scoring]bool
}

// A StoredScore says which judge has given a score.
type StoredScore struct {
	Name, Signature string
	// Turn is highest for the judge that was prepared last.
	Turn int
}

// Inventory lists the stored results.
func (l *Log) Inventory(ctx context.Context) (Inventory, error) {
	inventory := Inventory{Done: map[string]bool{}, Scores: map[Scoring][]StoredScore{}, Lacks: map[Scoring]bool{}}
	var (
		s     Scoring
		score StoredScore
	)
	err := l.each(ctx, `SELECT id FROM runs WHERE state = 'done'`, nil, []any{&s.Run},
		func() { inventory.Done[s.Run] = true })
	if err != nil {
		return inventory, err
	}
	err = l.each(ctx, `SELECT run, metric, version, name, signature, turn FROM scores JOIN (SELECT signature, turn FROM judges) USING (signature)`, nil,
		[]any{&s.Run, &s.Metric, &s.Version, &score.Name, &score.Signature, &score.Turn},
		func() { inventory.Scores[s] = append(inventory.Scores[s], score) })
	if err == nil {
		err = l.each(ctx, `SELECT run, metric, version FROM scorings WHERE error LIKE ?`, []any{Unavailable + "%"},
			[]any{&s.Run, &s.Metric, &s.Version}, func() { inventory.Lacks[s] = true })
	}
	if err == nil {
		inventory.Timings, err = l.timings(ctx)
	}
	return inventory, err
}
