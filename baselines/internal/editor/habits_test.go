package editor

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
)

// pairs repeats each record and sentence often enough to be learned.
func pairs(texts ...string) (train []corpus.Instance) {
	for pair := range slices.Chunk(texts, 2) {
		in := corpus.Instance{Input: corpus.Input{Record: corpustest.Record(pair[0])}, Sentence: corpus.Fields(pair[1])}
		train = append(train, slices.Repeat([]corpus.Instance{in}, 40)...)
	}
	return train
}

func TestLexiconFindsValuesAndParaphrases(t *testing.T) {
	l := newLexicon(pairs(
		"Oak: name=Oak pets=dog_friendly", "Oak is dog_friendly .",
		"Elm: name=Elm pets=dog_friendly", "Elm is open to puppies .",
		"Ash: name=Ash area=harbour", "Ash is open near the harbour .",
	))
	for word, want := range map[string]bool{"puppies": true, "Harbour": true, "Elm": true, "New_Name": true, "open": false, "is": false, "unseen": false, "7": false} {
		if got := l.statesFact(word); got != want {
			t.Errorf("statesFact(%q) = %v", word, got)
		}
	}
}

func TestHabits(t *testing.T) {
	train := pairs(
		"Ann: name=Ann goals=2 Bo: name=Bo saves=7", "Ann had 2 goals and Bo had 7 saves",
		"Ann: name=Ann saves=4 Bo: name=Bo goals=3", "Ann had 4 saves and Bo had 3 goals",
		"Ann: name=Ann score=5 Bo: name=Bo score=6", "Bo and Ann had it 6 to 5",
		"Ann: name=Ann saves=14", "Ann had 14 saves in a busy night",
		"Bo: name=Bo goals=2", "Bo had 2 goals in a night",
	)
	l := newLexicon(train)
	h := findHabits(l, train)
	if h.cues["saves"] != "saves" || h.cues["had"] != "" {
		t.Errorf("the cues are %v", h.cues)
	}
	if want := map[string]bool{"goals": true, "saves": true}; !maps.Equal(h.follows, want) {
		t.Errorf("the types that follow their names are %v", h.follows)
	}
	for record, want := range map[string]bool{"saves=21": false, "saves=3": true, "goals=21": true} {
		if got := h.claims.groundless("busy night", l.traits(corpustest.Record(record))); got != want {
			t.Errorf("a busy night with %s: groundless is %v", record, got)
		}
	}
}

func TestRolesRankEachKindByItsLargestNumber(t *testing.T) {
	got := roles(corpustest.Record("Owls: team=Owls wins=40 points=91 Elks: team=Elks wins=9 points=102 Ann: player=Ann points=12 Bo: player=Bo"))
	if want := "map[Ann:1 Elks:1 Owls:2]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestArticle(t *testing.T) {
	for _, want := range []string{"an Italian", "A French", "an 8", "an 11", "a 110", "a 1_out_of_5", "a one-star", "a European", "a unique", "An unusual"} {
		words := corpus.Fields(want)
		for _, wrong := range []string{words[0][:1], words[0][:1] + "n"} {
			if got := article(wrong, words[1]); got != words[0] {
				t.Errorf("got %s %s", got, words[1])
			}
		}
	}
}
