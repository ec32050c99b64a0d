package runs

import (
	"context"
	"fmt"
	"math"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Judge is a metric for one dataset. Prepare it once before it assesses.
type Judge struct {
	metric experiments.Metric
	data   *corpus.Dataset
	dir    string // in the cache
	kept   string // a log's own copy of it
	device experiments.Device
	scorer experiments.Scorer
	// lack says which file the metric cannot have. Its column is then left empty, and nothing fails.
	lack error
}

// NewJudge returns a judge that keeps what it learns under the cache folder.
func NewJudge(metric experiments.Metric, data *corpus.Dataset, cache string) *Judge {
	// Judges learn from the training pairs alone, so datasets that differ in anything else share them.
	name := fmt.Sprintf("%s-v%d", url.PathEscape(metric.Name), metric.Version)
	if !metric.General {
		name += fmt.Sprintf("-%.20s", data.TrainHash)
	}
	return &Judge{metric: metric, data: data, dir: filepath.Join(cache, "judges", name), device: experiments.CPU}
}

// On moves a judge that is not yet prepared to the machine's GPU, if that is open and the metric can use it.
func (j *Judge) On(m Machine) *Judge {
	if j.metric.Accelerated && m.GPU != "" {
		j.device = experiments.CUDA
	}
	return j
}

// Prepare trains the judge, or loads it from the cache, which takes the place of res.Dir.
func (j *Judge) Prepare(ctx context.Context, res experiments.Resources) error {
	release, err := runlog.Lock(ctx, j.dir)
	if err != nil {
		return err
	}
	defer release()
	return mending(j.dir, func() error { return j.prepare(ctx, j.dir, res) })
}

// prepareKept prefers the log's own judge, whose folder the caller holds. A judge that is
// trained on another machine has other weights, so a log takes its judges along.
func (j *Judge) prepareKept(ctx context.Context, res experiments.Resources) error {
	return mending(j.kept, func() error {
		if IsSealed(j.kept) {
			return j.prepare(ctx, j.kept, res)
		}
		if err := j.Prepare(ctx, res); err != nil {
			return err
		}
		return CopyFolder(j.kept, j.dir)
	})
}

func (j *Judge) isTrained() bool { return IsSealed(j.dir) || IsSealed(j.kept) }

// prepare is for a caller that holds the folder.
func (j *Judge) prepare(ctx context.Context, dir string, res experiments.Resources) (err error) {
	if err := openFolder(dir); err != nil {
		return err
	}
	res.Dir, res.Device = dir, j.device
	j.scorer, err = j.metric.Prepare(ctx, j.data.Whole(), res) // A sample changes no sentence's score.
	if err != nil || IsSealed(dir) {
		return err
	}
	return seal(dir) // This tells estimates and Slurm jobs that the training is behind us.
}

func (j *Judge) signature() string { return j.signatureOn(j.data.Test, j.metric.Sample) }

func (j *Judge) signatureOn(instances []corpus.Instance, sample int) string {
	settings := j.scorer.Signature()
	if settings != "" {
		settings += "|"
	}
	if j.data != j.data.Whole() {
		settings += fmt.Sprintf("test_sample:%d|", len(j.data.Test))
	}
	if 0 < sample && sample < len(instances) {
		settings += fmt.Sprintf("sample:%d|", sample)
	}
	return fmt.Sprintf("%s|version:%d|%sdata:%.8s", j.metric.Name, j.metric.Version, settings, j.data.Hash)
}

// Checks returns what the judge has measured of its own accuracy.
func (j *Judge) Checks() []experiments.Check {
	if audited, ok := j.scorer.(experiments.Audited); ok {
		return audited.Audit()
	}
	return nil
}

func (j *Judge) logged(ctx context.Context) runlog.Judge {
	return runlog.Judge{Metric: j.metric.Name, Signature: j.signature(), Audit: j.Checks(), Probes: j.audit(ctx)}
}

// Assess scores a system's outputs, or the metric's sample of them. The others' statistics are then zeros.
func (j *Judge) Assess(ctx context.Context, read Reading) (runlog.Assessment, error) {
	n := len(read.instances)
	if j.metric.Sample == 0 || n <= j.metric.Sample || n != len(read.written) {
		return j.AssessAll(ctx, read)
	}
	positions := corpus.Drawn(n, j.metric.Sample)
	a, err := j.AssessAll(ctx, Read(read.method, read.data, corpus.At(read.instances, positions), corpus.At(read.written, positions)))
	if err != nil {
		return a, err
	}
	verdicts := slices.Repeat([]experiments.Verdict{{Stats: make([]float64, len(a.Verdicts[0].Stats))}}, n)
	for i, position := range positions {
		verdicts[position] = a.Verdicts[i]
	}
	if a.Tokens != nil {
		_, a.Tokens = read.For(j.scorer)
	}
	a.Signature, a.Verdicts, a.Sample = j.signatureOn(read.instances, j.metric.Sample), verdicts, positions
	return a, nil
}

// AssessAll scores every output.
func (j *Judge) AssessAll(ctx context.Context, read Reading) (runlog.Assessment, error) {
	a := runlog.Assessment{Signature: j.signatureOn(read.instances, 0), Scores: map[string]float64{}}
	if len(read.written) != len(read.instances) || len(read.instances) == 0 {
		return a, countError(len(read.written), len(read.instances))
	}
	instances, outputs := read.For(j.scorer)
	var err error
	if a.Verdicts, err = j.scorer.Score(ctx, instances, outputs); err != nil {
		return a, err
	}
	if len(a.Verdicts) != len(instances) {
		return a, fmt.Errorf("%s gave %d verdicts on %d outputs", j.metric.Name, len(a.Verdicts), len(instances))
	}
	want := len(a.Verdicts[0].Stats)
	for _, v := range a.Verdicts {
		if len(v.Stats) != want {
			return a, fmt.Errorf("%s gave verdicts with both %d and %d statistics", j.metric.Name, want, len(v.Stats))
		}
	}
	hasFindings := func(v experiments.Verdict) bool { return len(v.Findings) > 0 }
	if slices.ContainsFunc(a.Verdicts, hasFindings) && !slices.EqualFunc(outputs, read.written, slices.Equal) {
		a.Tokens = outputs
	}
	sum := experiments.Sum(a.Verdicts)
	if slices.ContainsFunc(sum, notFinite) {
		return a, fmt.Errorf("the statistics of %s add up to %v", j.metric.Name, sum)
	}
	for _, score := range j.metric.Scores {
		value := score.Value(sum)
		if notFinite(value) {
			return a, fmt.Errorf("%s is %v", score.Name, value)
		}
		a.Scores[score.Name] = value
	}
	return a, nil
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }
