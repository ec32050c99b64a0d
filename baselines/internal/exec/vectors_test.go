package exec_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/baselines/internal/exec"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
)

// Each step in testdata/protocol has what a program reads, and what it writes. The tests in python/ use them too.

// program returns a shell script in a new folder, which finds those files under $V.
func program(t *testing.T, script, settings string) (system experiments.System, res experiments.Resources) {
	t.Helper()
	vectors, err := filepath.Abs("testdata/protocol")
	t.Setenv("V", vectors)
	system, res = exec.Method.New(), experiments.Resources{Dir: t.TempDir(), Threads: func() int { return 3 }, Progress: func(float64) {}}
	err = errors.Join(err, os.WriteFile(filepath.Join(res.Dir, "s.sh"), []byte(script), 0o666),
		json.Unmarshal([]byte(`{"command": "sh s.sh", "settings": {"k":5}`+settings+`}`), system))
	if err != nil {
		t.Fatal(err)
	}
	system.(experiments.Locator).Locate("command", res.Dir)
	return system, res
}

func checkSeen(t *testing.T, dir, step string) {
	t.Helper()
	if diff := cmp.Diff(read(t, "testdata/protocol", step+".in.jsonl"), read(t, dir, ".seen")); diff != "" {
		t.Error(diff)
	}
}

func question(id string) corpus.Input {
	return corpus.Input{ID: id, Record: corpustest.Record("Elm: near=Café_A&B"), Reference: corpus.Fields("Try Oak_Bar .")}
}

func answered(id string) corpus.Instance {
	in := corpus.Instance{Input: question(id), Sentence: corpus.Fields("Elm is near Café_A&B .")}
	in.ReferenceRecord = corpustest.Record("it: near=Oak_Bar")
	return text.Convention{}.WithText(in)
}

type dev struct{ checkpoints []string }

func (*dev) Inputs() []corpus.Input { return []corpus.Input{question("dev-1")} }

func (d *dev) Score(_ context.Context, update int, outputs []corpus.Sentence) (float64, error) {
	d.checkpoints = append(d.checkpoints, fmt.Sprint(update, " ", outputs[0]))
	return 40, nil
}

func TestFitVectors(t *testing.T) {
	system, res := program(t, `printf 'loading'; cat $V/fit.out.jsonl; head -n 5 >.seen`, `, "fit": true, "dev": true`)
	var d dev
	var progress []float64
	res.Progress = func(done float64) { progress = append(progress, done) }
	if _, err := system.Fit(t.Context(), &experiments.Env{Resources: res, Train: []corpus.Instance{answered("train-1")}, Dev: &d, Seed: 7}); err != nil {
		t.Fatal(err)
	}
	checkSeen(t, res.Dir, "fit")
	if got := fmt.Sprint(d.checkpoints, progress, read(t, res.Dir, "stderr.log")); got != "[1 Elm is near Café A&B. 2 Oak Bar] [0.5]loading" {
		t.Errorf("got %s", got)
	}
}

func TestGenerateVectors(t *testing.T) {
	system, res := program(t, `cat >.seen; cat $V/generate.out.jsonl`, "")
	g, err := system.Fit(t.Context(), &experiments.Env{Resources: res, Seed: 7})
	if err != nil {
		t.Fatal(err)
	}
	outputs, err := g.Generate(t.Context(), []corpus.Input{question("test-1"), {ID: "test-2", Reference: corpus.Fields(`say "hi"`), ReferenceText: `say "hi"`, Control: "high"}})
	checkSeen(t, res.Dir, "generate")
	if got := fmt.Sprint(outputs, err); got != `[5 Café A&B Try Oak Bar. 5 high say "hi"] <nil>` {
		t.Errorf("got %s", got)
	}
}

func TestOtherKeysBesideASentenceAreTheProgramsOwn(t *testing.T) {
	system, res := program(t, `echo '{"sentence": "a", "progress": "1/1"}'`, "")
	g, err := system.Fit(t.Context(), &experiments.Env{Resources: res})
	if err == nil {
		_, err = g.Generate(t.Context(), []corpus.Input{question("test-1")})
	}
	if err != nil {
		t.Error(err)
	}
}

// scoring returns a function that has a script score some outputs, and puts the result in words.
func scoring(t *testing.T, script, settings string) (m experiments.Metric, dir string, score func(outputs ...string) string) {
	t.Helper()
	system, res := program(t, script, settings)
	m, err := system.(experiments.Measurer).Metric("mine")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m, res.Dir, func(outputs ...string) string {
		scorer, err := m.Prepare(t.Context(), nil, res)
		if err != nil {
			t.Fatal(err)
		}
		var written []corpus.Sentence
		for _, output := range outputs {
			written = append(written, corpus.Fields(output))
		}
		verdicts, err := scorer.Score(t.Context(), []corpus.Instance{answered("test-1"), answered("test-2")}[:len(outputs)], written)
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(m.Scores[0].Value(experiments.Sum(verdicts)))
	}
}

func TestScoreVectorsWithOneStart(t *testing.T) {
	m, dir, score := scoring(t, `cat $V/score.out.jsonl; cat >.seen`, "")
	if first, second := score("Elm is here.", ""), score("Elm"); first != "6" || second != "3" {
		t.Errorf("got %s and %s", first, second)
	}
	m.Close()
	checkSeen(t, dir, "score")
}

func TestAMetricsFailures(t *testing.T) {
	const one = `echo '{"id": "test-1", "score": 1}'; `
	for script, want := range map[string]string{
		"echo no model >&2; exit 3":             "sh s.sh: score: exit status 3\n  | no model",
		one:                                     "wrote 1 scores for 2 outputs",
		one + one + "cat":                       `line 2 of its output is "{\"id\": \"test-1\", \"score\": 1}", not {"id": "test-2"`,
		`echo '{"id": "test-1", "score": NaN}'`: `"score": NUMBER}`,
	} {
		if _, _, score := scoring(t, script, ""); !strings.Contains(score("a", "b"), want) {
			t.Errorf("%s: got %s", script, score("a", "b"))
		}
	}
	if _, _, score := scoring(t, "sleep 120", `, "timeout": "50ms"`); !strings.Contains(score("a"), "stopped after 50ms") {
		t.Error("a metric may hang")
	}
	if _, _, score := scoring(t, "mkdir .once && exit 1; "+one+"cat", ""); score("a") == "1" || score("a") != "1" {
		t.Error("a failure should be that of one scoring alone")
	}
}

func TestAMetricsVersionFollowsItsFilesAndSettings(t *testing.T) {
	version := func(script, settings string) int {
		m, _, _ := scoring(t, script, settings)
		return m.Version
	}
	if v := version("a", ""); v != version("a", `, "timeout": 5`) || v == version("b", "") || v == version("a", `, "settings": {}`) {
		t.Error("only the code and its settings should count, and not its folder or its time limit")
	}
	_, dir, score := scoring(t, "a", "")
	if err := os.WriteFile(filepath.Join(dir, "s.sh"), []byte("b"), 0o666); err != nil || !strings.Contains(score("a"), "has changed") {
		t.Error("other code would score under this version", err)
	}
}
