package runs_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A contestant gets some of the 12 dev instances right, and of the 8 on test those that are left.
type contestant struct {
	Tag  string `json:"tag"`
	hall *hall
	seed uint64
}

// A hall says how well contestants do, and notes what they are asked.
type hall struct {
	*lab
	right        func(tag string, seed uint64, level corpus.Control) int
	fits, tested []string
}

func (c *contestant) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	c.hall.fits = append(c.hall.fits, fmt.Sprint(c.Tag, env.Seed))
	return c.Load(ctx, env)
}

func (c *contestant) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	c.seed = env.Seed
	return c, nil
}

func (c *contestant) Generate(_ context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	right := c.hall.right(c.Tag, c.seed, inputs[0].Control)
	if right < 0 {
		return nil, errors.New("diverged")
	}
	if len(inputs) == len(c.hall.data.Test) {
		right, c.hall.tested = 12-right, append(c.hall.tested, fmt.Sprint(c.Tag, c.seed, inputs[0].Control))
	}
	outputs := make([]corpus.Sentence, len(inputs))
	for i, in := range inputs {
		if outputs[i] = in.Reference[:1]; i < right {
			outputs[i] = corpus.Sentence{in.Reference[0], in.Record[0].Value}
		}
	}
	return outputs, nil
}

func newHall(t *testing.T, right map[string][]int) *hall {
	h := &hall{lab: newLab(t), right: func(tag string, seed uint64, _ corpus.Control) int { return right[tag][seed-1] }}
	h.catalog.Methods = append(h.catalog.Methods, experiments.Method{
		Name: "c", Version: 1, IgnoresDev: true, Tokenized: true, New: func() experiments.System { return &contestant{hall: h} },
	})
	return h
}

// hold does both rounds, as the run command does, and returns the first row after human.
func (h *hall) hold(system string, overrides ...string) (runlog.Row, error) {
	h.Helper()
	h.fits, h.tested = nil, nil
	plan := h.plan(system, overrides...)
	round := func() error {
		stored, err := h.log.Inventory(h.Context())
		h.must(err)
		return h.execute(h.Context(), plan.Pending(stored, h.folders, nil))
	}
	_, err := plan.Save(h.Context(), h.log, runs.Saving{})
	h.must(err)
	failure := round()
	chosen, err := plan.Decide(h.Context(), h.log, runs.Saving{})
	if h.must(err); len(chosen) > 0 {
		h.must(round())
	}
	slices.Sort(h.fits)
	slices.Sort(h.tested)
	e, err := h.log.Experiment(h.Context(), "s")
	h.must(err)
	return e.Tables[0].Rows[1], failure
}

// standing gives each point's dev scores, and the seeds of the row that are scored on test.
func standing(row runlog.Row) string {
	var words []string
	for _, point := range row.Points {
		if words = append(words, strings.Trim(string(point.Swept[0].Value), `"`)); point.Chosen {
			words = append(words, "chosen")
		}
		for _, r := range point.Runs {
			words = append(words, fmt.Sprintf("%.0f", r.DevScore))
		}
	}
	for _, r := range row.Runs {
		if len(r.Scores) > 0 {
			words = append(words, fmt.Sprintf("tested:%d", *r.Seed))
		}
	}
	return strings.Join(words, " ")
}

const abc = "{use: c, select: dev, sweep: {tag: [a, b, c]}}"

func TestTheBestMeanOnDevAloneMeetsTheTestSplit(t *testing.T) {
	// a has the best seed, and c would be best on test. The dev score is 100 √(right ÷ 12).
	h := newHall(t, map[string][]int{"a": {12, 0, 12}, "b": {6, 6, 0}, "c": {3, 0, 0}})
	row, err := h.hold(abc, "seeds=1,2")
	h.must(err)
	h.equal("a 100 0 b chosen 71 71 c 50 0 tested:1 tested:2", standing(row))
	h.equal([]string{"a1", "a2", "b1", "b2", "c1", "c2"}, h.fits)
	h.equal([]string{"b1", "b2"}, h.tested)

	again, err := h.hold(abc, "seeds=1")
	h.must(err)
	h.equal(standing(row), standing(again))
	h.equal(0, len(h.started))

	row, err = h.hold(abc, "seeds=3")
	h.must(err)
	h.equal("a chosen 100 0 100 b 71 71 0 c 50 0 0 tested:3 tested:1 tested:2", standing(row))
	h.equal([]string{"a3", "b3", "c3"}, h.fits)
}

func TestASeedThatLeavesTheSpecLeavesTheChoice(t *testing.T) {
	h := newHall(t, map[string][]int{"a": {12, 0}, "b": {6, 6}, "c": {0, 0}})
	_, err := h.hold(abc + "]\nseeds: [1, 2")
	h.must(err)
	row, err := h.hold(abc)
	h.must(err)
	h.equal("a chosen 100 b 71 c 0 tested:1", standing(row))
}

func TestNoPointIsChosenWhileOneHasFailed(t *testing.T) {
	right := map[string][]int{"a": {3}, "b": {-1}, "c": {3}}
	h := newHall(t, right)
	row, err := h.hold(abc)
	if err == nil || len(h.tested) > 0 {
		t.Fatalf("got the error %v, and tested %v", err, h.tested)
	}
	h.equal("a 50 b 0 c 50", standing(row))

	right["b"][0] = 0
	row, err = h.hold(abc)
	h.must(err)
	h.equal("a chosen 50 b 0 c 50 tested:1", standing(row))
	h.equal(0, len(h.fits))
}

func TestEachLevelHasItsOwnWinner(t *testing.T) {
	h := newHall(t, nil)
	h.right = func(tag string, _ uint64, level corpus.Control) int { return 6 * strings.Count(string(level), tag) }
	_, err := h.hold("{use: c, select: dev, levels: [low, mid], sweep: {tag: [m, w]}}")
	h.must(err)
	h.equal([]string{"m1", "w1"}, h.fits)
	h.equal([]string{"m1mid", "w1low"}, h.tested)
}

func TestHumanAnswersChooseNoUnsupervisedPoint(t *testing.T) {
	h := newHall(t, map[string][]int{"a": {0}, "b": {12}, "c": {0}})
	h.catalog.Metrics[0].Needs.Answers = true
	h.catalog.Methods[len(h.catalog.Methods)-1].Unsupervised = true
	row, err := h.hold(abc)
	h.must(err)
	h.equal("a chosen 100 b 100 c 100 tested:1", standing(row))
}
