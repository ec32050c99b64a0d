package study

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/reports"
)

func TestAModelsReplyIsReadInAnyUsualDress(t *testing.T) {
	s := frozen(t)
	rapid.Check(t, func(t *rapid.T) {
		f := formFor("m", rapid.SampledFrom(s.asked).Draw(t, "question"))
		dress := rapid.SampledFrom([]string{"%s: %s\n", `"%s": "%s", `, "- **%s**: %s (as it seems)\n", "**%s:** %s. "}).Draw(t, "dress")
		entries, reply := map[string]string{}, "My answer:\n"
		for _, field := range f.Fields {
			entries[field.Name] = rapid.SampledFrom(field.Options).Draw(t, field.Name).Value
			reply += fmt.Sprintf(dress, strings.ToUpper(field.Name), entries[field.Name])
		}
		if got := f.entries(f.read(reply)); !cmp.Equal(got, entries) {
			t.Fatalf("%q became %v", reply, got)
		}
	})
	for _, rest := range []string{"", "fluency: 6", "fluency: 3.5", "fluency: 3-4", "fluency: 3 fluency: 4"} {
		if marks := formFor("m", s.asked[0]).read("content: 1 style: 2 " + rest); marks != nil {
			t.Errorf("%q became %v", rest, marks)
		}
	}
}

func TestAModelsAnswersStayApartFromPeoples(t *testing.T) {
	s, ctx := frozen(t), t.Context()
	replies := s.Prompts("m")
	for i, prompt := range replies {
		if replies[i] = "I cannot say."; strings.Contains(prompt, `Sentence A: "It is cheap"`) {
			replies[i] = "content: 2 style: 3 fluency: 5"
		}
	}
	unread, err := s.SaveReplies(ctx, "m", "m-1", replies)
	e, readErr := s.log.Experiment(ctx, "e")
	must(t, err, readErr)
	all, err := Evaluations(ctx, s.log, reports.Summarize(e), e)
	must(t, err)
	if unread != 60 || len(s.stored(t)) > 0 || !strings.Contains(fmt.Sprint(all[0]), "Nobody has rated") {
		t.Errorf("%d unread, and people have %v", unread, all[0])
	}
	got := fmt.Sprint(all[1])
	for _, want := range []string{"Model-labelled", "Graded by a model", "2.00", "5.00", `"m-1"`, "left out: 60"} {
		if !strings.Contains(got, want) || strings.Contains(got, "by people") {
			t.Errorf("want %s in %s", want, got)
		}
	}
}
