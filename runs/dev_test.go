package runs_test

import (
	"context"
	"errors"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func TestDevIgnoresTheSpecsMetrics(t *testing.T) {
	l := newLab(t)
	l.fit = func(ctx context.Context, _ *toy, env *experiments.Env) error {
		inputs := env.Dev.Inputs()
		if _, err := env.Dev.Score(ctx, 1, nil); err == nil || inputs[0].ReferenceRecord != nil {
			return errors.New("dev accepts no outputs, or shows x′")
		}
		env.Plot(runlog.Overall, 5, 99) // A system's own curve must not pass for the dev score.
		_, first := env.Dev.Score(ctx, 10, make([]corpus.Sentence, len(inputs)))
		_, second := env.Dev.Score(ctx, 20, references(inputs))
		return errors.Join(first, second)
	}
	l.must(l.run("{use: toy}", "metrics=long"))
	l.equal([]runlog.Point{
		{Source: runlog.FromDev, Curve: runlog.Overall, Update: 10, Value: 0},
		{Source: runlog.FromDev, Curve: runlog.Overall, Update: 20, Value: 50}, // √(25 × 100)
	}, l.logged()["toy"].Dev)
}

func TestOverallAveragesWithinAnAspect(t *testing.T) {
	selecting := []spec.Column{
		{Score: experiments.Score{Name: "fidelity", Aspect: experiments.Content}},
		{Score: experiments.Score{Name: "residual", Aspect: experiments.Content, LowerIsBetter: true}},
		{Score: experiments.Score{Name: "bleu", Aspect: experiments.Style}},
	}
	got, err := runs.Overall(selecting, map[string]float64{"fidelity": 58, "residual": 30, "bleu": 81})
	if got != 72 || err != nil { // √((58 + 70) / 2 × 81)
		t.Errorf("got %v, %v; want 72", got, err)
	}
	if _, err := runs.Overall(nil, nil); err == nil {
		t.Error("a score came from no metrics")
	}
}

func TestDevSampleIsFixedAndSpread(t *testing.T) {
	split := instances(2000)
	first, second := runs.DevSample(split), runs.DevSample(split)
	seen := map[string]bool{}
	for i := range first {
		if seen[first[i].Sentence[1]] = true; first[i].Sentence[1] != second[i].Sentence[1] {
			t.Fatalf("two samples differ at %d", i)
		}
	}
	if last := first[len(first)-1].Sentence[1]; len(seen) != 400 || len(last) < 4 {
		t.Errorf("got %d distinct instances, the last being %s; want 400 from the whole split", len(seen), last)
	}
}

func TestAClaimedScoreGetsADevCurveForEachLevel(t *testing.T) {
	l := newLab(t)
	for i := range l.data.Dev {
		l.data.Dev[i].Control = l.data.Controls[1+i%2]
	}
	l.fit = func(ctx context.Context, _ *toy, env *experiments.Env) error {
		if env.Dev == nil {
			return nil
		}
		outputs := references(env.Dev.Inputs())
		for i, in := range env.Dev.Inputs() {
			if in.Control == "high" {
				outputs[i] = corpus.Fields("a long one")
			}
		}
		_, err := env.Dev.Score(ctx, 10, outputs)
		return err
	}
	l.must(l.run("{use: toy, levels: [mid, high]}, {name: other, use: toy, with: {tag: x}, levels: [mid]}, {use: fixed}",
		"claims=[{says: Longer, better: toy/high, than: fixed, metrics: long}]"))
	long := func(row string) (values []float64) {
		for _, name := range []string{"long", runlog.CurveAt("long", "mid"), runlog.CurveAt("long", "high")} {
			for _, p := range l.logged()[row].DevParts {
				if p.Curve == name {
					values = append(values, p.Value)
				}
			}
		}
		return values
	}
	l.equal([]float64{50, 0, 100}, long("toy/mid"))
	l.equal([]float64(nil), long("other/mid"))

	l.must(l.run("{use: toy, sweep: {tag: [y]}, select: dev, levels: [high]}, {use: fixed}", "claims=[{says: Longer, better: toy/high, than: fixed, metrics: long}]"))
	l.equal([]float64{50, 0, 100}, long("toy/high"))
}
