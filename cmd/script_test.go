package cmd_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/ctrltext/ctrltext/cmd"
	"github.com/ctrltext/ctrltext/cmd/internal/cli"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
)

// A parrot repeats the first word of each reference.
type parrot struct {
	Words int  `json:"words"`
	Fail  bool `json:"fail"`
}

func (p *parrot) Estimate(experiments.Size, experiments.Precision) time.Duration {
	return time.Duration(p.Words) * time.Minute
}

func (p *parrot) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	if p.Fail {
		return nil, errors.New("the loss is NaN")
	}
	if path := os.Getenv("HANG"); path != "" {
		err := os.WriteFile(path, nil, 0o666)
		<-ctx.Done()
		return nil, errors.Join(err, ctx.Err())
	}
	outputs, _ := p.Generate(ctx, env.Dev.Inputs())
	_, err := env.Dev.Score(ctx, 70, outputs)
	return &parrot{Words: p.Words + int(env.Seed)}, err
}

func (p *parrot) Generate(_ context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	outputs := make([]corpus.Sentence, len(inputs))
	for i, in := range inputs {
		outputs[i] = slices.Repeat(in.Reference[:1], p.Words)
	}
	return outputs, nil
}

// length takes the place of style_bleu, and scores the mean number of tokens.
type length struct{}

func (length) Signature() string { return "unit:token" }

func (length) Score(_ context.Context, _ []corpus.Instance, outputs []corpus.Sentence) ([]experiments.Verdict, error) {
	verdicts := make([]experiments.Verdict, len(outputs))
	for i, output := range outputs {
		verdicts[i].Stats = []float64{float64(len(output)), 1}
	}
	return verdicts, nil
}

// shouting is a plugin's dataset.
var shouting = experiments.Dataset{
	Info: corpus.Info{Name: "shouting", Task: corpus.Rewrite, Controls: []corpus.Control{"loud", "louder"}, Metrics: []string{"input_bleu"}},
	Load: func(context.Context) (train, dev, test []corpus.Instance, err error) {
		split := func(text string) []corpus.Instance {
			return []corpus.Instance{{Input: corpus.Input{Reference: corpus.Fields(text)}, Sentence: corpus.Fields(text + " !")}}
		}
		return split("come here right now"), split("go away at once"), split("look out for the bus"), nil
	},
}

func builtinMethod(name string) experiments.Method {
	method, _ := builtinCatalog().Method(name) // Without it, the program refuses to start.
	return method
}

func TestMain(m *testing.M) {
	app := cli.Program{OpenGPU: func() (string, int64, error) { return "", 0, errors.New("no GPU answers") }}
	app.Kernel.Name = os.Getenv("KERNEL")
	app.Catalog = spec.Catalog{
		Datasets: datasets.Builtin(),
		Methods: []experiments.Method{
			{Name: "parrot", New: func() experiments.System { return &parrot{Words: 3} }},
			builtinMethod("exec"), builtinMethod("outputs"), builtinMethod("rule"), vandalMethod, pupilMethod,
		},
		Metrics: []experiments.Metric{{
			Name: "length", Version: 1,
			Scores: []experiments.Score{{
				Name: "style_bleu", Title: "Length", Aspect: experiments.Style, Selects: true,
				Value: func(sum []float64) float64 { return sum[0] / sum[1] },
			}},
			Prepare: func(context.Context, *corpus.Dataset, experiments.Resources) (experiments.Scorer, error) {
				return length{}, nil
			},
		}, rankMetric, tasteMetric},
	}
	testscript.Main(m, map[string]func(){
		"ctrltext": func() { os.Exit(app.Main()) },
		"builtin": func() { // with the real systems and judges, which other tests train in full
			app := cmd.Builtin()
			for i, m := range app.Metrics {
				app.Metrics[i].Prepare = func(ctx context.Context, data *corpus.Dataset, res experiments.Resources) (experiments.Scorer, error) {
					if res.Probe == nil {
						res.Probe = func(n int) iter.Seq[int] { return experiments.Resources{}.Range(min(n, 80)) }
					}
					return m.Prepare(ctx, data, res)
				}
			}
			os.Exit(app.Main())
		},
		"unjudged": func() { // with the real systems, and only judges that are quick
			app := cmd.Builtin()
			app.Metrics = []experiments.Metric{metricstest.Named("style_bleu"), metricstest.Named("verbatim"), metricstest.Named("input_bleu")}
			app.Datasets = append(app.Datasets, shouting)
			os.Exit(app.Main())
		},
	})
}

func TestScripts(t *testing.T) {
	makefile, err := filepath.Abs("../Makefile")
	if err != nil {
		t.Fatal(err)
	}
	sample := corpustest.Load(t, "sample-restaurant")
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("HF_HUB_OFFLINE", "1")
			env.Setenv("CTRLTEXT_MIRROR", filepath.Join(env.WorkDir, "empty"))
			env.Setenv("SLURM_CONF", os.Getenv("SLURM_CONF"))
			env.Setenv("GOGC", os.Getenv("GOGC"))
			env.Setenv("MAKEFILE", makefile)
			env.Setenv("TESTS", strconv.Itoa(len(sample.Test)))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"await": await, "repeat": repeat},
		Condition: func(name string) (bool, error) {
			if name != "slurm" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return os.Getenv("CTRLTEXT_TEST_SLURM") != "", nil
		},
	})
}

// await FILE waits for a background command to create the file.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for range 6000 {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	ts.Fatalf("%s never appeared", args[0])
}

// repeat FILE N LINE writes a line N times.
func repeat(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[1])
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Repeat(args[2]+"\n", n)), 0o666))
}
