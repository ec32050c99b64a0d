package cmd_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ctrltext/ctrltext/cmd/internal/cli"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/models/pretrained/pretrainedtest"
)

var withoutMake = strings.NewReplacer("make reproduce SPEC=", "ctrltext run ", "make reproduce", "ctrltext run reproduce")

// One reader does all that the manual shows, in one folder, with the real systems made
// tiny and generated data under the real data's names.
func TestFollowingTheManual(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the manual's example of a plugin needs python3")
	}
	r := newReader(t)
	eachPage(t, func(t *testing.T, _, text string) {
		t.Chdir(r.dir)
		text = strings.ReplaceAll(text, "http://127.0.0.1:8080/v1", r.chat)
		for _, file := range pythonFile.FindAllStringSubmatch(text, -1) {
			if err := os.WriteFile(file[1], []byte(file[2]), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		for _, spec := range blocks(text, "yaml") {
			if err := r.runShown(t, spec); err != nil {
				t.Errorf("%v\n%s", err, spec)
			}
		}
		eachCommand(t, withoutMake.Replace(strings.Join(blocks(text, "sh"), "")), func(args []string) error { return r.do(t, args...) })
	})
}

var pythonFile = regexp.MustCompile("(?s)```python\n# (\\w+\\.py)\n(.*?)```")

// A reader has a folder, and the address of a chat server.
type reader struct{ dir, chat string }

// unjudged is the program without the learned judges, which take too long to train, and
// with small generated datasets under the names of the real ones.
func unjudged() cli.Program {
	p := cli.Program{Catalog: builtinCatalog()}
	p.Metrics = slices.DeleteFunc(p.Metrics, func(m experiments.Metric) bool { return m.Probeable })
	for i := range p.Methods {
		p.Methods[i].Probeable = false // A probe would be as long as the run.
	}
	for i, source := range p.Datasets {
		p.Datasets[i].Load = func(context.Context, *download.Fetcher) (*corpus.Dataset, error) { return standIn(source.Info) }
	}
	return p
}

// standInTests is the size of a stand-in's test split.
const standInTests = 20

var samples = sync.OnceValues(func() (all map[string]*corpus.Dataset, err error) {
	all = map[string]*corpus.Dataset{}
	for _, source := range datasets.Builtin() {
		if source.Generated && err == nil {
			all[source.Name], err = source.Load(context.Background(), nil)
		}
	}
	return all, err
})

func standIn(info corpus.Info) (*corpus.Dataset, error) {
	all, err := samples()
	if err != nil {
		return nil, err
	}
	sample := all["sample-"+strings.NewReplacer("sample-", "", "-leaky", "", "nba", "basketball").Replace(info.Name)]
	data := corpus.New(info, sample.Train[:300], sample.Dev[:4], sample.Test[:standInTests])
	data.Language, data.HeldOut = sample.Language, sample.HeldOut
	return data, nil
}

// newReader makes the files that the manual takes a reader to have.
func newReader(t *testing.T) reader {
	r := reader{t.TempDir(), wellBehaved(t)}
	python, err := filepath.Abs("../python")
	t.Setenv("PYTHONPATH", python)
	t.Setenv("PYTHONPYCACHEPREFIX", t.TempDir())
	pretrainedtest.Offline(t)
	t.Setenv("HOME", r.dir)
	t.Setenv("XDG_CACHE_HOME", filepath.Join(r.dir, "cache"))
	t.Setenv(download.MirrorVariable, filepath.Join(r.dir, "empty"))

	cafes := "name,food,area,text\n"
	for i := range 40 {
		cafes += fmt.Sprintf("Cafe%[1]d,%[2]s,%[3]s,Cafe%[1]d serves %[2]s food by the %[3]s.\n", i, []string{"Thai", "Greek", "Cuban"}[i%3], []string{"park", "river"}[i%2])
	}
	outputs := strings.Repeat("It is a pub .\n", standInTests)
	files := map[string]string{
		"train.csv": cafes, "valid.csv": cafes, "test.csv": cafes,
		"cafes.csv": cafes, "cafes.yaml": "datasets: [cafes]\nsystems: [{use: rule}]\n",
		"outputs.txt": outputs, "mine.txt": outputs, "theirs/restaurant.1.txt": outputs,
		"sentences.txt": "The kids tried to buy a big car.\n", "glove.6B.100d.txt": "big 1 0\nlarge 1 1\n",
	}
	examples := os.DirFS("../docs/examples")
	err = errors.Join(err, os.CopyFS(filepath.Join(r.dir, "docs", "examples"), examples), os.CopyFS(r.dir, os.DirFS("../docs/examples/python")))
	for name, content := range files {
		path := filepath.Join(r.dir, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666))
	}
	if err = errors.Join(err, r.do(t, "data", "build", filepath.Join(r.dir, "cafes.csv"), "--out", filepath.Join(r.dir, "data", "cafes"))); err != nil {
		t.Fatal(err)
	}
	return r
}

// runShown completes a spec that may be a fragment, and runs it in a log of its own.
func (r reader) runShown(t *testing.T, spec string) error {
	switch has := func(key string) bool { return strings.Contains("\n"+spec, "\n"+key+":") }; {
	case has("extends"), has("datasets"):
	case has("systems"):
		spec += "datasets: [restaurant]\n"
	default:
		spec += "extends: reproduce\n"
	}
	// A page may show its spec before the command that builds the dataset.
	spec = strings.Replace(spec, "datasets: [cafes] ", "datasets: [data/cafes] ", 1)
	if err := os.WriteFile("shown.yaml", []byte(spec), 0o666); err != nil {
		return err
	}
	return r.do(t, "run", "shown.yaml", "--out", "shown")
}

// do runs a command line. One that needs a cluster, a GPU or PyTorch goes as far as it can without.
func (r reader) do(t *testing.T, args ...string) error {
	line := strings.Join(args, " ")
	switch elsewhere := strings.Contains(line, "--on slurm") || strings.Contains(line, "--device cuda"); {
	case strings.Contains(line, "examples/huggingface"):
		_, err := spec.Load(args[1], builtinCatalog())
		return cmp.Or(err, accept(args))
	case elsewhere && args[0] == "run":
		args = append(args, "--dry-run")
	case elsewhere:
		return accept(args)
	case strings.HasPrefix(line, "rate serve"):
		args = append(args, "--listen", "127.0.0.1:0")
	case args[0] == "bench":
		args = append(args, "--steps", "1", "--decode", "4")
	}
	if args[0] == "run" {
		args = append(args, shrinking(args[1])...)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	root := unjudged().Root()
	root.SetArgs(args)
	root.SetOut(t.Output())
	root.SetErr(stopOnceServing(stop))
	return root.ExecuteContext(ctx)
}

// shrinking returns the flags that leave a spec one seed, and tiny networks.
func shrinking(name string) []string {
	tiny := map[string]int{
		"width": 16, "blocks": 1, "heads": 2, "batch": 4, "pretrain": 1, "updates": 4, "beam": 1,
		"hidden": 32, "steps": 2, "hypotheses": 2, "embedding": 8, "samples": 1, "predictor_width": 4, "predictor_updates": 3,
	}
	s, err := spec.Load(name, unjudged().Catalog)
	if err != nil {
		return nil // The command says why.
	}
	flags := []string{"--set", "seeds=1"}
	for _, key := range slices.Sorted(maps.Keys(tiny)) {
		if slices.ContainsFunc(s.Systems, func(e spec.Entry) bool { return spec.Defaults(e.Method)[key] != nil }) {
			flags = append(flags, "--set", fmt.Sprint(key, "=", tiny[key]))
		}
	}
	return flags
}

// stopOnceServing is a standard error that presses Ctrl-C when the rating server is up.
type stopOnceServing func()

func (stop stopOnceServing) Write(p []byte) (int, error) {
	if strings.Contains(string(p), "Ctrl-C stops the server") {
		stop()
	}
	return len(p), nil
}
