package runlog

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/experiments/spec"
)

// Inputs are the files that a system reads. The zero value stands for a system that
// declares none, or for a run from before they were logged.
type Inputs struct {
	ID    string
	Files []File
}

// A File is one of some [Inputs].
type File struct {
	// Name stays the same when the file's project is moved.
	Name string `json:"name"`
	Sum  string `json:"sha256"`
	// Stamp is the size and time of a file that is too large to read at every command.
	Stamp string `json:"stamp,omitempty"`
}

// NewInputs identifies some files by their names and contents.
func NewInputs(files []File) Inputs {
	hash := sha256.New()
	for _, f := range files {
		fmt.Fprintf(hash, "%q %s\n", f.Name, f.Sum)
	}
	return Inputs{hex.EncodeToString(hash.Sum(nil)), files}
}

// A Known run is one that the log has, with what a plan needs to find it again.
type Known struct {
	Run
	Data string
	// Started is in UTC, and empty until the run starts.
	Started string
	// Dataset and System name its place in the experiments that were asked about, if it has any.
	Dataset, System string
}

// Known lists all runs, with their places in an experiment, or in any if its name is empty.
func (l *Log) Known(ctx context.Context, experiment string) ([]Known, error) {
	return l.known(ctx, experiment, "true")
}

// Readers lists the runs that have [Inputs], with their places in any experiment.
func (l *Log) Readers(ctx context.Context) ([]Known, error) { return l.known(ctx, "", "inputs != ''") }

func (l *Log) known(ctx context.Context, experiment, condition string) ([]Known, error) {
	var (
		in     Inputs
		inputs = map[string]Inputs{}
		k      Known
		all    []Known
	)
	err := l.each(ctx, `SELECT id, files FROM inputs WHERE id IN (SELECT inputs FROM runs)`, nil,
		[]any{&in.ID, asJSON(&in.Files)}, func() { inputs[in.ID] = in })
	if err != nil {
		return nil, err
	}
	err = l.each(ctx, `
		SELECT data, coalesce(started, ''), coalesce(dataset, ''), coalesce(system, ''), `+runColumns+` FROM runs
		LEFT JOIN (SELECT run, dataset, system, min(position) FROM experiment_runs WHERE ? IN (experiment, '') GROUP BY run) ON run = id
		WHERE `+condition+` ORDER BY runs.rowid`, []any{experiment}, append([]any{&k.Data, &k.Started, &k.Dataset, &k.System}, k.fields()...),
		func() {
			k.Inputs = inputs[k.Inputs.ID]
			all = append(all, k)
		})
	return all, err
}

// Changes says, by run, which of its files is no longer as it was. An empty text says that all are.
type Changes map[string]string

func (c Changes) write(b *batch) {
	for run, change := range c {
		b.exec(`UPDATE runs SET changed = ? WHERE id = ?`, change, run)
	}
}

// FollowMetrics gives each column that a spec has defined its metric's present version, so that no score of
// another version is shown. A metric whose files are not here, as on another machine, is left as it is.
func (l *Log) FollowMetrics(ctx context.Context, catalog spec.Catalog) error {
	type edit struct {
		columns []Column
		logged  string
	}
	var (
		e     edit
		edits []edit
	)
	err := l.each(ctx, `SELECT DISTINCT columns, columns FROM experiment_datasets`, nil, []any{asJSON(&e.columns), &e.logged}, func() { edits = append(edits, e) })
	edits = slices.DeleteFunc(edits, func(e edit) bool {
		same := true
		for i, c := range e.columns {
			if c.Definition == nil {
				continue
			}
			if now, err := c.In(catalog); err == nil && now.Metric.Version != c.Version {
				e.columns[i].Version, same = now.Metric.Version, false
			}
		}
		return same
	})
	if err != nil || len(edits) == 0 {
		return err
	}
	return l.transact(ctx, func(b *batch) {
		for _, e := range edits {
			b.exec(`UPDATE experiment_datasets SET columns = ? WHERE columns = ?`, asJSON(&e.columns), e.logged)
		}
	})
}

// Disputed says why a run's outputs are not to be trusted, whatever its files hold. An empty reason clears it.
type Disputed struct{ Run, Reason string }

func (d Disputed) write(b *batch) {
	b.exec(`UPDATE runs SET disputed = ? WHERE id = ?`, d.Reason, d.Run)
}
