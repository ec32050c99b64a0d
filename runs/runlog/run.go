package runlog

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// A Run is one system fitted to one dataset with one seed.
type Run struct {
	ID string
	// Work names the run's folder, which runs that differ only in Control or OnDev share.
	Work     string
	Method   string
	Version  int
	Settings json.RawMessage
	Control  corpus.Control
	// OnDev marks a run that answers the dev sample. It leaves a DevScore, and no outputs.
	OnDev bool
	// Seed is nil for a deterministic method.
	Seed      *uint64
	Precision experiments.Precision
	Device    experiments.Device
	Stage     string
	// Recipe is shared by the runs that differ only in their seed, their precision, their
	// Kernel or their Inputs.
	Recipe, Kernel string
	Inputs         Inputs

	// The log fills in the rest when it is read.

	State State
	// Build names the program that last worked on the run. It is empty until one starts.
	Build string
	// Changed and Disputed say why a finished run is [Stale]: which of its files has
	// changed, and what a verification has found different or what changed while it ran.
	Changed, Disputed string
	// Misfit marks outputs that seem to answer other inputs. It is known once IsRead.
	Misfit, IsRead bool
	// Errors says why the run, or the scoring of it, failed.
	Errors  []string
	Lacks   []Lack
	Scores  map[string]float64
	Details map[string]Detail // by score
	// Dev is the overall dev score at each checkpoint of a finished run.
	Dev []Point
	// DevParts has the scores that those are made of, and those that claims rest on.
	DevParts []Point
	// DevScore is the overall score of a finished run OnDev.
	DevScore float64
	// Usage is nil unless a finished run has called a model's server.
	Usage *experiments.Usage
}

// runColumns are those that [Run.fields] reads.
const runColumns = `id, work, method, version, settings, level, seed, precision, device, stage, recipe, kernel, inputs,
	` + stateColumn + `, coalesce(build, ''), changed, disputed, coalesce(misfit, 0), misfit IS NOT NULL, on_dev, coalesce(dev_score, 0), usage`

const stateColumn = `iif(state = 'done' AND changed || disputed != '', 'stale', state)`

func (r *Run) fields() []any {
	return []any{
		&r.ID, &r.Work, &r.Method, &r.Version, asJSON(&r.Settings), &r.Control, &r.Seed, &r.Precision, &r.Device, &r.Stage, &r.Recipe, &r.Kernel, &r.Inputs.ID,
		&r.State, &r.Build, &r.Changed, &r.Disputed, &r.Misfit, &r.IsRead, &r.OnDev, &r.DevScore, asJSON(&r.Usage),
	}
}

// State says how far a run has got.
type State string

// The states of a run. Done means that its outputs are stored. So are those of a Stale
// run, but they may not be what its system writes now.
const (
	Planned     State = "planned"
	Running     State = "running"
	Interrupted State = "interrupted"
	Failed      State = "failed"
	Done        State = "done"
	Stale       State = "stale"
)

// HasOutputs says whether the run has finished.
func (s State) HasOutputs() bool { return s == Done || s == Stale }

// A Point is one value of a learning curve.
type Point struct {
	Source Source
	Curve  string
	Update int
	Value  float64
}

// Source says who drew a curve.
type Source string

// The harness draws dev scores, and systems draw what they like.
const (
	FromDev    Source = "dev"
	FromSystem Source = "system"
)

// Overall names the dev curve that chooses checkpoints.
const Overall = "overall"

// An Origin says which program did some work, and where.
type Origin struct {
	Build   string
	Machine json.RawMessage
}

// A Result is what a run leaves.
type Result struct {
	// Outputs are as the system wrote them, split at their spaces.
	Outputs       []corpus.Sentence
	Misfit        bool
	DevScore      float64
	Curves        []Point
	Fit, Generate time.Duration
	Usage         *experiments.Usage
}

// IsDone says whether a run's outputs are stored.
func (l *Log) IsDone(ctx context.Context, id string) (bool, error) {
	done, err := l.column(ctx, `SELECT id FROM runs WHERE id = ? AND state = 'done'`, id)
	return len(done) > 0, err
}

// Origin says which program last worked on a run that has started, and where.
func (l *Log) Origin(ctx context.Context, id string) (o Origin, err error) {
	err = l.db.QueryRowContext(ctx, `SELECT build, machine FROM runs WHERE id = ?`, id).Scan(&o.Build, asJSON(&o.Machine))
	return o, err
}

// Outputs returns a finished run's sentences, in the order of the test split.
func (l *Log) Outputs(ctx context.Context, id string) ([]corpus.Sentence, error) {
	lines, err := l.column(ctx, `SELECT sentence FROM outputs WHERE run = ? ORDER BY position`, id)
	outputs := make([]corpus.Sentence, len(lines))
	for i, line := range lines {
		outputs[i] = strings.Fields(line)
	}
	return outputs, err
}

// SaveInstances stores a dataset's test split, unless it is there already.
func (l *Log) SaveInstances(ctx context.Context, data *corpus.Dataset) error {
	stored, err := l.column(ctx, `SELECT data FROM instances WHERE data = ? LIMIT 1`, data.Hash)
	if err != nil || len(stored) > 0 {
		return err
	}
	return l.transact(ctx, func(b *batch) {
		for i, in := range data.Test {
			b.exec(`REPLACE INTO instances VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
				data.Hash, i, asJSON(&in.Record), in.Sentence.String(), asJSON(&in.ReferenceRecord), in.Reference.String(), in.Control, in.ID)
		}
	})
}

// A Likeness is what runs share that take about as long: all but the seed and the control.
type Likeness struct {
	Method, Settings, Data string
	Precision              experiments.Precision
	Device                 experiments.Device
	// Kernel is the instruction set of the machine.
	Kernel string
}

// A Timing is how long the steps of a run take.
type Timing struct{ Stage, Fit, Generate time.Duration }

// timings takes the longest of like runs, since one that resumed, or found its fit done,
// has logged only the rest.
func (l *Log) timings(ctx context.Context) (map[Likeness]Timing, error) {
	var (
		like Likeness
		t    Timing
	)
	timings := map[Likeness]Timing{}
	return timings, l.each(ctx, `
		SELECT method, r.settings, data, precision, device, coalesce(r.machine ->> '$.kernel.name', ''),
			CAST(1e9 * coalesce(max(s.seconds), 0) AS INTEGER), CAST(1e9 * max(fit_seconds) AS INTEGER), CAST(1e9 * max(generate_seconds) AS INTEGER)
		FROM runs r LEFT JOIN stages s ON s.id = r.stage WHERE state = 'done' AND fit_seconds IS NOT NULL GROUP BY 1, 2, 3, 4, 5, 6`, nil,
		[]any{&like.Method, &like.Settings, &like.Data, &like.Precision, &like.Device, &like.Kernel, &t.Stage, &t.Fit, &t.Generate},
		func() { timings[like] = t })
}

// A Lack says why a metric that could not have its files has not scored a run.
type Lack struct{ Metric, Cause string }

// LacksMetric says whether the run has such a Lack.
func (r *Run) LacksMetric(name string) bool {
	return slices.ContainsFunc(r.Lacks, func(l Lack) bool { return l.Metric == name })
}

// CurveAt names the dev curve of a score on the inputs that ask for one level.
func CurveAt(score string, level corpus.Control) string { return score + "/" + string(level) }
