package rater

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/pretrained"
	"github.com/ctrltext/ctrltext/models/pretrained/pretrainedtest"
)

func TestEachQuestionIsRatedOnceAndRemembered(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	files, model, err := Load(t.Context(), pretrainedtest.BERT(t), 0)
	if err != nil {
		t.Fatal(err)
	}
	var asked []string
	start := func(settings string) *Scorer {
		raters.Clear()
		r := New(experiments.Metric{Name: "length"}, experiments.CPU, settings, files, model, func(*pretrained.Pass) Network {
			return func(batch []Question) (ratings []float32, _ error) {
				for _, q := range batch {
					asked, ratings = append(asked, q.Output), append(ratings, float32(len(q.Output)+len(q.Source)))
				}
				return ratings, nil
			}
		})
		return &Scorer{Rater: r, Ask: AgainstInput, Threads: func() int { return 1 }}
	}
	score := func(s *Scorer, wantAsked int) {
		t.Helper()
		asked = nil
		instances := []corpus.Instance{4: {Input: corpus.Input{ReferenceText: "xyz"}}, 5: {}}
		verdicts, err := s.Score(t.Context(), instances, []corpus.Sentence{{"ab"}, {"."}, {"ab"}, slices.Repeat([]string{"a"}, 501), {"ab"}, nil})
		asked = slices.DeleteFunc(asked, func(output string) bool { return output != "ab" })
		if got := fmt.Sprint(verdicts); err != nil || len(asked) != wantAsked || got != "[{[2 1] []} {[0 1] []} {[2 1] []} {[0 1] []} {[5 1] []} {[0 1] []}]" {
			t.Errorf("asked %q, and got %s (%v)", asked, got, err)
		}
	}
	first := start("a")
	score(first, 2)
	score(first, 0)
	score(start("a"), 0)
	score(start("b"), 2)

	data, err := os.ReadFile(first.memory.path())
	if err != nil {
		t.Fatal(err)
	}
	data[len(data)-10] ^= 1 // in the last rating
	if err := os.WriteFile(first.memory.path(), append(data, "\n12ab"...), 0o600); err != nil {
		t.Fatal(err)
	}
	score(start("a"), 1)
	score(start("a"), 0)
}
