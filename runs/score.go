package runs

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// AddDetails works out each of a metric's scores on the bootstrap's test sets, on the
// slices of a task, and on each sentence alone.
func AddDetails(a *runlog.Assessment, scores []experiments.Score, task corpus.Task, test []corpus.Instance) {
	stats, test := corpus.At(a.Stats(), a.Sample), corpus.At(test, a.Sample)
	resampled := statistics.Resample(task.BySubject(stats, test))
	groups, sums := slice(stats, task, test)
	a.Details = map[string]runlog.FullDetail{}
	for _, score := range scores {
		all := a.Scores[score.Name]
		d := runlog.Detail{Resampled: values(score, resampled, all), Slices: slices.Clone(groups)}
		for i, value := range values(score, sums, all) {
			d.Slices[i].Score = value
		}
		sentences := values(score, stats, all)
		if a.Sample != nil {
			unread := slices.Repeat([]float64{math.NaN()}, len(a.Verdicts))
			for i, position := range a.Sample {
				unread[position] = sentences[i]
			}
			sentences = unread
		}
		a.Details[score.Name] = runlog.FullDetail{Detail: d, Sentences: sentences}
	}
}

// values lets the score of all sentences stand in where a plugin's is undefined, as a
// ratio is on a sentence with nothing to count.
func values(score experiments.Score, sums [][]float64, all float64) []float64 {
	values := make([]float64, len(sums))
	for i, sum := range sums {
		values[i] = score.Value(sum)
		if math.IsNaN(values[i]) || math.Abs(values[i]) > math.MaxFloat32 {
			values[i] = all
		}
	}
	return values
}

// slice groups instances by each trait, and sums each group's statistics.
func slice(stats [][]float64, task corpus.Task, test []corpus.Instance) (groups []runlog.Slice, sums [][]float64) {
	for _, trait := range task.Traits() {
		members := map[int][]int{}
		for i, in := range test {
			value := trait.Of(in.Input)
			members[value] = append(members[value], i)
		}
		for _, value := range slices.Sorted(maps.Keys(members)) {
			sum := make([]float64, len(stats[0]))
			for _, i := range members[value] {
				floats.Add(sum, stats[i])
			}
			groups, sums = append(groups, runlog.Slice{Trait: trait.Name, Value: value, Size: len(members[value])}), append(sums, sum)
		}
	}
	return groups, sums
}

// IsLack says whether a metric has only failed to get a file, and everything else can do without it.
func IsLack(metric experiments.Metric, err error) bool {
	return errors.Is(err, download.ErrUnavailable) && !slices.ContainsFunc(metric.Scores, func(s experiments.Score) bool { return s.Selects })
}

type prepareAction struct{ judge *Judge }

func (a prepareAction) Do(ctx context.Context, w Worker) error {
	start := time.Now()
	err := a.judge.prepareKept(ctx, w.in(""))
	if a.judge.lack = nil; IsLack(a.judge.metric, err) {
		a.judge.lack = err
		return nil
	} else if err != nil {
		return err
	}
	return w.Log.Add(ctx, runlog.Prepared{Judge: a.judge.logged(ctx), Took: time.Since(start)})
}

func (prepareAction) Skip(context.Context, Store, error) error { return nil }

type scoreAction struct {
	scoring runlog.Scoring
	run     *run
	judge   *Judge
	dir     string // the run's
	again   bool   // Another judge has scored it.
}

func (a scoreAction) Do(ctx context.Context, w Worker) error {
	if a.judge.lack != nil {
		return w.Log.Add(ctx, runlog.Unscored{Scoring: a.scoring, Cause: runlog.Unavailable + strings.TrimPrefix(a.judge.lack.Error(), download.ErrUnavailable.Error()+": ")})
	}
	stored, err := w.Log.ScoreNames(ctx, a.scoring, a.judge.signature())
	lacks := func(s experiments.Score) bool { return !slices.Contains(stored, s.Name) }
	if err != nil || !slices.ContainsFunc(a.judge.metric.Scores, lacks) {
		return err
	}
	err = Guard(func() error {
		outputs, err := w.Log.Outputs(ctx, a.scoring.Run)
		if err != nil {
			return err
		}
		test := a.run.instances()
		assessment, err := a.judge.Assess(ctx, Read(a.run.entry.Method, a.run.table.data, test, outputs))
		if err != nil {
			return err
		}
		AddDetails(&assessment, a.judge.metric.Scores, a.judge.data.Task, test)
		return w.Log.Add(ctx, runlog.Scored(a.scoring, assessment))
	})
	if err != nil && ctx.Err() == nil {
		note(a.dir, "%s failed: %v", a.scoring.Metric, err)
		return errors.Join(err, a.Skip(ctx, w.Log, err))
	}
	return err
}

func (a scoreAction) Skip(ctx context.Context, log Store, cause error) error {
	return log.Add(ctx, runlog.Unscored{Scoring: a.scoring, Cause: cause.Error()})
}
