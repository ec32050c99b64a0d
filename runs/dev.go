package runs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

const (
	devSize = 400
	// devVersion is part of each trained run's identity. Raise it whenever the
	// sample or the overall score changes.
	devVersion = 1
)

// selection states all that decides which checkpoint, or point of a sweep, wins.
func selection(selecting []spec.Column) []string {
	parts := []string{fmt.Sprintf("dev:%d", devVersion)}
	for _, c := range selecting {
		parts = append(parts, fmt.Sprintf("%s:%s:%d", c.Name, c.Metric.Name, c.Metric.Version))
	}
	return parts
}

// devSample is the same for every system and seed.
func devSample(split []corpus.Instance) []corpus.Instance { return corpus.Draw(split, devSize) }

// dev implements [experiments.Dev].
type dev struct {
	method    experiments.Method
	data      *corpus.Dataset
	sample    []corpus.Instance
	selecting []spec.Column
	judges    []*Judge
	curves    *curves
}

func (d dev) Inputs() []corpus.Input { return InputsFor(d.method, d.sample) }

func (d dev) Score(ctx context.Context, update int, outputs []corpus.Sentence) (float64, error) {
	value, scores, err := d.assess(ctx, outputs)
	if err != nil {
		return 0, err
	}
	d.curves.add(runlog.FromDev, runlog.Overall, update, value)
	for _, c := range d.selecting {
		d.curves.add(runlog.FromDev, c.Name, update, scores[c.Name])
	}
	return value, nil
}

// assess returns the overall score, and those that it comes from.
func (d dev) assess(ctx context.Context, outputs []corpus.Sentence) (float64, map[string]float64, error) {
	outputs, err := accept(outputs, len(d.sample))
	if err != nil {
		return 0, nil, fmt.Errorf("scoring dev: %w", err)
	}
	scores, read := map[string]float64{}, Read(d.method, d.data, d.sample, outputs)
	for _, judge := range d.judges {
		assessment, err := judge.Assess(ctx, read)
		if err != nil {
			return 0, nil, fmt.Errorf("scoring dev: %w", err)
		}
		maps.Copy(scores, assessment.Scores)
	}
	value, err := overall(d.selecting, scores)
	return value, scores, err
}

// overall is the geometric mean of content and style, so that a checkpoint
// cannot win by giving up either.
func overall(selecting []spec.Column, scores map[string]float64) (float64, error) {
	product, aspects := 1.0, 0
	for _, aspect := range []experiments.Aspect{experiments.Content, experiments.Style} {
		var values []float64
		for _, c := range selecting {
			switch {
			case c.Aspect != aspect:
			case c.LowerIsBetter:
				values = append(values, 100-scores[c.Name])
			default:
				values = append(values, scores[c.Name])
			}
		}
		if len(values) > 0 {
			product, aspects = product*max(stat.Mean(values, nil), 0), aspects+1
		}
	}
	if aspects == 0 {
		return 0, errors.New("none of the dataset's usual scores chooses checkpoints")
	}
	return math.Pow(product, 1/float64(aspects)), nil
}
