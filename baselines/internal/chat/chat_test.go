package chat_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/baselines/internal/chat"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/chat/chattest"
)

// generate has a server echo the last message, unless that holds the word "rude".
func generate(t *testing.T, settings string, env experiments.Env, inputs ...corpus.Input) (sent []string, g experiments.Generator, outputs []corpus.Sentence, err error) {
	t.Helper()
	s := chattest.New(t, func(w http.ResponseWriter, r chattest.Request) {
		if strings.Contains(r.Last(), "rude") {
			chattest.Reply(w, `{"content": null, "refusal": "No."}`, "stop")
		} else {
			chattest.Say(w, r.Last())
		}
	})
	system := chat.Method.New()
	if err := json.Unmarshal([]byte(`{"url": "`+s.URL+`", "model": "m", "concurrency": 1, `+settings+"}"), system); err != nil {
		t.Fatal(err)
	}
	env.SharedDir, env.Progress = t.TempDir(), func(float64) {}
	if err = system.(experiments.Validator).Validate(); err == nil {
		g, err = system.Fit(t.Context(), &env)
	}
	if err == nil {
		outputs, err = g.Generate(t.Context(), inputs)
	}
	for _, r := range s.Requests() {
		for _, m := range r.Messages {
			sent = append(sent, string(m.Role)+": "+m.Text)
		}
	}
	return sent, g, outputs, err
}

func rewriting(level corpus.Control, source, answer string) corpus.Instance {
	return corpus.Instance{Input: corpus.Input{ID: "test-9", Reference: corpus.Fields(source), Control: level}, Sentence: corpus.Fields(answer)}
}

func TestARecordIsSentAsOrdinaryText(t *testing.T) {
	in := corpus.Input{Record: corpustest.Record("Elm_Inn: name=Elm_Inn eatType=coffee_shop"), Reference: corpus.Fields("Try {record} at Oak_Bar .")}
	env := experiments.Env{Task: corpus.Describe, Labels: corpus.Labels{"eatType": "kind"}}
	sent, _, _, err := generate(t, `"prompt": "{record} like {reference}"`, env, in)
	if len(sent) != 1 || !strings.HasPrefix(sent[0], "user: name: Elm Inn\nkind: coffee shop like Try {record} at Oak Bar.") {
		t.Errorf("got %q, %v", sent, err)
	}
}

func TestShotsAreTheClosestOfTheSameLevel(t *testing.T) {
	env := experiments.Env{Task: corpus.Rewrite, Goals: map[corpus.Control]string{"loud": "shouted"}, Train: []corpus.Instance{
		rewriting("loud", "the cat sat", "CAT"), rewriting("loud", "the cat sat", "KITTEN"), rewriting("loud", "birds fly", "BIRDS"),
		rewriting("soft", "the cat sat down", "cat"), rewriting("loud", "the dog ran", "DOG"),
	}}
	sent, _, _, err := generate(t, `"shots": 2, "system": "Obey."`, env, rewriting("loud", "the cat sat down", "").Input)
	const ask = "user: Rewrite this sentence so that it is shouted:\n"
	want := []string{"system: Obey.", ask + "the dog ran", "assistant: DOG", ask + "the cat sat", "assistant: CAT", ask + "the cat sat down"}
	if diff := cmp.Diff(want, sent); diff != "" {
		t.Error(err, diff)
	}
}

func TestARefusalIsNeverAnEmptyOutput(t *testing.T) {
	env, rude := experiments.Env{Task: corpus.Rewrite}, rewriting("", "a rude word", "").Input
	if _, _, _, err := generate(t, `"shots": 0`, env, rude); err == nil || !strings.Contains(err.Error(), "1 refused, such as test-9") {
		t.Errorf("got %v", err)
	}
	_, g, outputs, err := generate(t, `"unanswered": "copy"`, env, rude)
	if err != nil {
		t.Fatal(err)
	}
	if u := g.(experiments.Metered).Usage(); outputs[0].String() != "a rude word" || u.Refused != 1 || u.Unanswered != 1 {
		t.Errorf("got %q, %+v", outputs, u)
	}
}

func TestBadSettingsMakeNoCall(t *testing.T) {
	for settings, want := range map[string]string{
		`"prompt": "{sorce}"`:         "no other word in braces",
		`"prompt": "Rewrite it."`:     "holds {record}",
		`"prompt": "{record}"`:        `a "prompt" for it holds {source}`,
		`"system": "Make it {level}"`: `belongs in "prompt"`,
		`"shots": 1`:                  "needs human answers",
	} {
		sent, _, _, err := generate(t, settings, experiments.Env{Task: corpus.Rewrite}, rewriting("", "a", "").Input)
		if sent != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}
