package formal

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/modeltest"
	"github.com/ctrltext/ctrltext/models/reward"
)

func only(t *testing.T, names ...string) (a Additions) {
	list, _ := json.Marshal(names)
	if err := json.Unmarshal(list, &a); err != nil {
		t.Fatal(err)
	}
	return a
}

func tinyNetwork(t *testing.T, a Additions, more ...string) *Network {
	words := append(corpus.Fields("a big cat large huge is"), more...)
	env := &experiments.Env{Seed: 1, Resources: experiments.Resources{Threads: func() int { return 1 }}}
	n, err := Shape{Embedding: 5, Width: 6, Layers: 2}.NewNetwork(env, NewVocabulary([]corpus.Sentence{words, words}), a)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// Two networks differ only in how one word is spelt, which leaves its number the same.
func TestOnlyTwoAdditionsShowTheLengthOfAWord(t *testing.T) {
	for _, name := range additionNames {
		var losses []float64
		for _, word := range []string{"z", "zzzzzzzzzzzzzzzzzzzzzzzzzzzzzz"} {
			examples := []Example{{corpus.Sentence{"a", word, "cat"}, corpus.Sentence{"huge", word, "cat"}, reward.Mid}}
			n := tinyNetwork(t, only(t, name), word)
			teacher, p := n.newLossGraph(1), newPredictor(n, 4, 1)
			p.guide(n, teacher, 0.5)
			p.read(examples, 1)
			loss, err := teacher.backpropagate(examples, 0)
			if err != nil {
				t.Fatal(err)
			}
			losses = append(losses, loss)
		}
		if (losses[0] != losses[1]) != (name == "countdown" || name == "lengths") {
			t.Errorf("with %s alone, the losses are %v", name, losses)
		}
	}
}

func TestEqualAdditionsAreEqualSettings(t *testing.T) {
	settings := func(list string) string {
		text, _ := json.Marshal(modeltest.Configure(t, WithPredictor, `{"additions": `+list+`}`))
		return string(text)
	}
	if all := settings(`["aim", "pairing", "pointer", "alignment", "lengths", "countdown"]`); strings.Contains(all, "additions") {
		t.Errorf("the default is written as %s", all)
	}
	if two := settings(`["aim", "countdown"]`); !strings.Contains(two, `"additions":["countdown","aim"]`) {
		t.Errorf("got %s", two)
	}
}

func TestAnUnusedPredictorIsNoDeparture(t *testing.T) {
	const change = `{"additions": ["pairing"]}`
	of := func(m experiments.Method) []string {
		return modeltest.Configure(t, m, change).(experiments.Variant).Departures()
	}
	if with, without := of(WithPredictor), of(NoPredictor); !slices.Equal(with, []string{departures[pairing]}) || len(without) > 0 {
		t.Errorf("got %q and %q", with, without)
	}
}
