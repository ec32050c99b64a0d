package reports

import (
	"cmp"
	"context"
	"math"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// An Output is one sentence of one run, in ordinary text, for other programs to read.
type Output struct {
	Dataset   string         `json:"dataset"`
	System    string         `json:"system"`
	Seed      *uint64        `json:"seed"`
	ID        string         `json:"id"`
	Record    string         `json:"record"`
	Reference string         `json:"reference"`
	Level     corpus.Control `json:"level"`
	Answers   []string       `json:"answers"`
	Output    string         `json:"output"`
	// Scores are those of the sentence alone.
	Scores map[string]float32 `json:"scores"`
}

// EachOutput passes on all that a table's finished runs have written, unless they are stale.
func EachOutput(ctx context.Context, log *runlog.Log, t runlog.Table, visit func(Output) error) error {
	size, err := log.TestSize(ctx, t.Hash)
	if err != nil {
		return err
	}
	instances, instancesErr := log.InstancesAt(ctx, t.Hash, firstPositions(size))
	writer, err := Convention(ctx, log, t.Task, t.Hash)
	if err = cmp.Or(instancesErr, err); err != nil {
		return err
	}
	for _, row := range t.Rows {
		for _, run := range Filter(row.Runs, func(r *runlog.Run) bool { return r.State == runlog.Done }) {
			outputs, err := log.Outputs(ctx, run.ID)
			scores := map[string][]float64{}
			for _, c := range t.Columns {
				if _, scored := run.Scores[c.Name]; scored && err == nil {
					scores[c.Name], err = log.SentenceScores(ctx, run.ID, c)
				}
			}
			for i := 0; i < len(outputs) && err == nil; i++ {
				in := writer.WithText(instances[i])
				o := Output{
					t.Dataset, row.System, run.Seed, in.ID, text.Facts(in.Record), in.ReferenceText, cmp.Or(row.Control, in.Control),
					append([]string{}, in.Answers...), writer.Text(in, outputs[i]), map[string]float32{},
				}
				for name, values := range scores {
					if !math.IsNaN(values[i]) { // A costly score has read only a sample.
						o.Scores[name] = float32(values[i])
					}
				}
				err = visit(o)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
