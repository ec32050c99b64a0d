package runs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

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

// markClaimed goes by the fit, since that of one level serves the others too. It keeps to the dataset's
// usual scores, so that a user's metric which fails holds up no training.
func (p *Plan) markClaimed(t *table) {
	byFit := map[string][]string{}
	for _, claim := range p.Spec.Claims {
		for _, row := range t.rows {
			if claim.IsAbout(t.data.Name) && slices.Contains(slices.Concat(claim.Better, claim.Than), row.entry.Name) {
				for _, r := range row.fits() {
					byFit[r.work] = append(byFit[r.work], claim.Metrics...)
				}
			}
		}
	}
	for _, row := range t.rows {
		for _, r := range row.fits() {
			r.claimed = slices.DeleteFunc(p.catalog.Usual(t.data.Info), func(c spec.Column) bool {
				same := func(other spec.Column) bool { return other.Name == c.Name }
				return !slices.Contains(byFit[r.work], c.Name) || !slices.ContainsFunc(t.columns, same) || slices.ContainsFunc(r.selecting, same)
			})
		}
	}
}

// dev implements [experiments.Dev].
type dev struct {
	method             experiments.Method
	data               *corpus.Dataset
	sample             []corpus.Instance
	selecting, claimed []spec.Column
	judges             []*Judge
	curves             *curves
}

func (d dev) Inputs() []corpus.Input { return InputsFor(d.method, d.sample) }

func (d dev) Score(ctx context.Context, update int, outputs []corpus.Sentence) (float64, error) {
	value, byMetric, err := d.assess(ctx, outputs)
	if err != nil {
		return 0, err
	}
	d.curves.add(runlog.FromDev, runlog.Overall, update, value)
	for _, c := range slices.Concat(d.selecting, d.claimed) {
		if a, ok := byMetric[c.Metric.Name]; ok {
			d.plot(c, update, a)
		}
	}
	return value, nil
}

// plot also draws a score for each level apart, as the tables have a row for each.
func (d dev) plot(c spec.Column, update int, a runlog.Assessment) {
	d.curves.add(runlog.FromDev, c.Name, update, a.Scores[c.Name])
	for _, level := range d.data.Controls {
		var verdicts []experiments.Verdict
		for i, in := range d.sample {
			if in.Control == level {
				verdicts = append(verdicts, a.Verdicts[i])
			}
		}
		if verdicts == nil {
			continue
		}
		if value := c.Value(experiments.Sum(verdicts)); !notFinite(value) {
			d.curves.add(runlog.FromDev, runlog.CurveAt(c.Name, level), update, value)
		}
	}
}

// assess returns the overall score, and what each metric that is available has found.
func (d dev) assess(ctx context.Context, outputs []corpus.Sentence) (float64, map[string]runlog.Assessment, error) {
	outputs, err := accept(outputs, len(d.sample))
	if err != nil {
		return 0, nil, fmt.Errorf("scoring dev: %w", err)
	}
	scores, byMetric, read := map[string]float64{}, map[string]runlog.Assessment{}, Read(d.method, d.data, d.sample, outputs)
	for _, judge := range d.judges {
		if judge.lack != nil {
			continue
		}
		assessment, err := judge.Assess(ctx, read)
		if err != nil {
			return 0, nil, fmt.Errorf("scoring dev: %w", err)
		}
		maps.Copy(scores, assessment.Scores)
		byMetric[judge.metric.Name] = assessment
	}
	value, err := overall(d.selecting, scores)
	return value, byMetric, err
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
