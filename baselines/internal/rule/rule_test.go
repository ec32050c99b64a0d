package rule_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/baselines/internal/rule"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
)

func fit(t *testing.T, train []corpus.Instance) experiments.Generator {
	t.Helper()
	g, err := rule.Method.New().Fit(t.Context(), &experiments.Env{Train: train})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestRewrites(t *testing.T) {
	g := fit(t, slices.Concat(corpustest.Load(t, "sample-basketball").Train, corpustest.Load(t, "sample-restaurant").Train))
	types := strings.NewReplacer("who=", "PLAYER_NAME=", "pts=", "PLAYER-PTS=", "reb=", "PLAYER-REB=", "ast=", "PLAYER-AST=")
	for _, c := range []struct{ name, x, xRef, yRef, want string }{
		{
			"cues tell equal values apart",
			"A: who=A reb=1 ast=2", "B: who=B reb=7 ast=7",
			"B had 7 dimes and 7 boards in his last 7 games", "A had 2 dimes and 1 boards in his last 7 games",
		}, {
			"entities stay together",
			"A: who=A pts=1 B: who=B pts=2 reb=3", "C: who=C pts=4 reb=5 D: who=D pts=6",
			"C had 4 points and 5 rebounds , D 6 points", "B had 2 points and 3 rebounds , A 1 points",
		}, {
			"the subject tells equal facts apart",
			"A: who=A pts=1 B: who=B pts=2 reb=3", "C: who=C D: who=D pts=9 reb=5 C: pts=9",
			"C had 9 points and D had 9 points and 5 rebounds", "A had 1 points and B had 2 points and 3 rebounds",
		}, {
			"a repeated name changes everywhere",
			"A: who=A", "B: who=B",
			"B fell , but B rose", "A fell , but A rose",
		}, {
			"a name that is listed twice has one slot",
			"A: who=A", "B: who=B who=B",
			"B fell , but B rose", "A fell , but A rose",
		}, {
			"nothing is added or deleted",
			"A: who=A pts=1 ast=2", "B: who=B pts=8 reb=9",
			"B had 8 points and 9 rebounds", "A had 1 points and 9 rebounds",
		}, {
			"a slot may hold another value of its type",
			"priceRange=high", "priceRange=less_than_£15",
			"It has cheap prices .", "It has high prices .",
		}, {
			"but not against the cues",
			"priceRange=cheap", "priceRange=more_than_£25",
			"It has a high customer rating .", "It has a high customer rating .",
		}, {
			"an unchanged fact keeps its wording",
			"priceRange=less_than_£15", "priceRange=less_than_£15",
			"It has cheap prices .", "It has cheap prices .",
		},
		{"an empty reference", "A: who=A", "B: who=B", "", ""},
	} {
		in := corpus.Input{Record: corpustest.Record(types.Replace(c.x)), Reference: corpus.Fields(c.yRef), ReferenceRecord: corpustest.Record(types.Replace(c.xRef))}
		got, err := g.Generate(t.Context(), []corpus.Input{in})
		if err != nil || got[0].String() != c.want || in.Reference.String() != c.yRef {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestNeedsTheReferenceRecord(t *testing.T) {
	if _, err := fit(t, nil).Generate(t.Context(), []corpus.Input{{Reference: corpus.Fields("a b")}}); err == nil {
		t.Error("no error without x′")
	}
}

func TestKeepsAllStyleAndGainsContent(t *testing.T) {
	for _, name := range []string{"sample-basketball", "sample-restaurant", "nba", "restaurant"} {
		t.Run(name, func(t *testing.T) {
			data := corpustest.Load(t, name)
			var inputs []corpus.Input
			var references []corpus.Sentence
			for _, in := range data.Test {
				inputs, references = append(inputs, in.Input), append(references, in.Reference)
			}
			outputs, err := fit(t, data.Train).Generate(t.Context(), inputs)
			if err != nil {
				t.Fatal(err)
			}
			style, content, copied := score(t, metricstest.Named("style_bleu"), data, outputs), score(t, metricstest.Named("verbatim"), data, outputs), score(t, metricstest.Named("verbatim"), data, references)
			t.Logf("style_bleu %.2f, verbatim %.2f; the references' verbatim %.2f", style, content, copied)
			if style != 100 || content < copied+25 {
				t.Fail()
			}
		})
	}
}

func score(t *testing.T, m experiments.Metric, data *corpus.Dataset, outputs []corpus.Sentence) float64 {
	t.Helper()
	scorer, err := m.Prepare(t.Context(), data, experiments.Resources{})
	if err != nil {
		t.Fatal(err)
	}
	verdicts, err := scorer.Score(t.Context(), data.Test, outputs)
	if err != nil {
		t.Fatal(err)
	}
	sum := make([]float64, len(verdicts[0].Stats))
	for _, v := range verdicts {
		for i, stat := range v.Stats {
			sum[i] += stat
		}
	}
	return m.Scores[0].Value(sum)
}
