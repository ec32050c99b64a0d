package exec_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/baselines/internal/exec"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
)

var input = corpus.Input{Record: corpustest.Record("Elm: near=A&B"), Reference: corpus.Fields("Try it .")}

// run fits a shell script in dir, and asks it for two outputs.
func run(ctx context.Context, t *testing.T, dir, script, settings string) ([]corpus.Sentence, error) {
	t.Helper()
	system := exec.Method.New()
	err := errors.Join(os.WriteFile(filepath.Join(dir, "s.sh"), []byte(script), 0o666),
		json.Unmarshal([]byte(`{"command": "sh s.sh"`+settings+`}`), system))
	if err != nil {
		t.Fatal(err)
	}
	system.(experiments.Locator).Locate("command", dir)
	example := corpus.Instance{Input: input, Sentence: corpus.Fields("Elm is near .")}
	example.ReferenceRecord = corpustest.Record("it: a=b")
	generator, err := system.Fit(ctx, &experiments.Env{
		Resources: experiments.Resources{Dir: dir, Threads: func() int { return 3 }, Progress: func(float64) {}},
		Train:     []corpus.Instance{example}, Seed: 7,
	})
	if err != nil {
		return nil, err
	}
	return generator.Generate(ctx, []corpus.Input{input, input})
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), dir, "DIR")
}

func TestProtocol(t *testing.T) {
	dir := t.TempDir()
	const script = `cat >>seen; echo note >&2; printf '%s\r\n\n%s' '{"sentence": "two\nlines", "extra": 1}' '{"sentence": ""}'`
	outputs, err := run(t.Context(), t, dir, script, `, "fit": true, "settings": {"k": 5}`)
	if diff := cmp.Diff([]corpus.Sentence{{"two", "lines"}, {}}, outputs); err != nil || diff != "" {
		t.Error(err, diff)
	}
	const question = `{"record":[{"type":"near","value":"A&B","entity":"Elm"}],"reference":"Try it ."`
	const ordinary = `"record_text":[{"type":"near","value":"A&B","entity":"Elm"}]`
	want := `{"protocol":1,"step":"fit","count":1,"seed":7,"dir":"DIR","threads":3,"settings":{"k":5}}
` + question + `,"reference_record":[{"type":"a","value":"b","entity":"it"}],"sentence":"Elm is near .",` +
		`"reference_text":"Try it.","answers":["Elm is near."],` + ordinary + `,"reference_record_text":[{"type":"a","value":"b","entity":"it"}]}
{"protocol":1,"step":"generate","count":2,"seed":7,"dir":"DIR","threads":3,"settings":{"k":5}}
` + strings.Repeat(question+`,"reference_text":"Try it.",`+ordinary+"}\n", 2)
	if diff := cmp.Diff(want, read(t, dir, "seen")); diff != "" {
		t.Error(diff)
	}
	if log := read(t, dir, "stderr.log"); strings.Count(log, "note\n") != 2 {
		t.Errorf("the log has %q", log)
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "*.jsonl")); left != nil {
		t.Errorf("inputs are left: %v", left)
	}
}

// withChild makes a script start a child that would outlive it. wait returns once
// both are gone, which is when the pipe that they hold is closed.
func withChild(t *testing.T, dir, script string) (longer string, started <-chan struct{}, wait func()) {
	t.Helper()
	path := filepath.Join(dir, "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	opened, closed := make(chan struct{}), make(chan error, 1)
	go func() {
		pipe, err := os.Open(path)
		close(opened)
		if err == nil {
			defer pipe.Close()
			_, err = io.ReadAll(pipe)
		}
		closed <- err
	}()
	return "exec 3>pipe; sleep 120 & " + script, opened, func() {
		t.Helper()
		select {
		case err := <-closed:
			if err != nil {
				t.Error(err)
			}
		case <-time.After(time.Minute):
			t.Error("a child is still running")
		}
	}
}

func TestEveryEndSaysWhyAndLeavesNoChild(t *testing.T) {
	const answer = `echo '{"sentence": "a"}'; `
	for name, c := range map[string]struct{ script, settings, want string }{
		"success":       {answer + answer, "", ""},
		"crash":         {answer + "echo out of memory >&2; exit 3", "", "sh s.sh: generate: exit status 3\n  | out of memory"},
		"late crash":    {answer + answer + "exit 1", "", "exit status 1"},
		"signal":        {"kill -KILL $$", "", "signal: killed"},
		"crash in fit":  {"echo bad data; exit 2", `, "fit": true`, "fit: exit status 2\n  | bad data"},
		"hang":          {answer + "wait", `, "timeout": "2s"`, "generate: stopped after 2s"},
		"hang in fit":   {"wait", `, "fit": true, "timeout": 2`, "fit: stopped after 2s"},
		"stray print":   {answer + "echo loading; wait", "", `line 2 of its output is "loading"`},
		"wrong key":     {`echo '{"text": "a"}'; wait`, "", `not {"sentence"`},
		"tokens":        {`echo '{"sentence": ["a"]}'; wait`, "", `not {"sentence"`},
		"Latin-1":       {`printf '{"sentence": "caf\351"}\n'; wait`, "", "line 1 of its output is not UTF-8"},
		"too few":       {answer, "", "wrote 1 outputs for 2 inputs"},
		"endless lines": {"while :; do " + answer + "done", "", "more than 2 outputs"},
		"endless line":  {"while :; do printf aaaaaaaaaaaaaaaa; done", "", "over the limit of 256 KiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			script, _, wait := withChild(t, dir, c.script)
			_, err := run(t.Context(), t, dir, script, c.settings)
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			wait()
		})
	}
}

func TestInterruptLeavesNoChild(t *testing.T) {
	dir := t.TempDir()
	script, started, wait := withChild(t, dir, "wait")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-started
		cancel()
	}()
	if _, err := run(ctx, t, dir, script, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wait()
}

func TestALoopingOutputIsTaken(t *testing.T) {
	outputs, err := run(t.Context(), t, t.TempDir(), `for i in 1 2; do echo '{"sentence": "'$(yes family-friendly | head -n 10000)'"}'; done`, "")
	if err != nil || len(outputs[1]) != 10_000 {
		t.Errorf("got %v", err)
	}
}

func TestTheInputOfAFailedStepFollowsTheUmask(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o002))
	dir := t.TempDir()
	_, failure := run(t.Context(), t, dir, "exit 1", "")
	inputs, _ := filepath.Glob(filepath.Join(dir, "generate-*.jsonl"))
	if len(inputs) != 1 {
		t.Fatal(inputs, failure)
	}
	if info, err := os.Stat(inputs[0]); err != nil || info.Mode() != 0o664 {
		t.Error(info, err)
	}
}
