package synonyms_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/english/wordnet"
	"github.com/ctrltext/ctrltext/models/reward"
	"github.com/ctrltext/ctrltext/models/synonyms"
)

func tinyLanguage() *corpus.Language {
	lexicon := wordnet.New()
	add := func(class wordnet.Class, uses int, words ...string) *wordnet.Synset {
		synset := &wordnet.Synset{}
		for _, word := range words {
			sense := lexicon.Add(wordnet.Lemma{Text: word, Class: class}, synset)
			sense.Uses, sense.Frames = uses, 1
		}
		return synset
	}
	add(wordnet.Noun, 50, "kid", "child")
	add(wordnet.Noun, 1, "kid", "goatling")
	add(wordnet.Noun, 9, "kid", "sprogling").Marked = true
	add(wordnet.Noun, 9, "book", "volume", "edition")
	add(wordnet.Noun, 9, "bush", "shrubbery")
	add(wordnet.Noun, 9, "color", "colour")
	add(wordnet.Noun, 9, "ten", "decade")
	add(wordnet.Noun, 9, "comic_book")
	add(wordnet.Verb, 9, "book", "reserve")
	add(wordnet.Verb, 9, "buy", "purchase")
	add(wordnet.Verb, 9, "buy_out")
	lexicon.AddIrregular(wordnet.Lemma{Text: "child"}, "children")
	lexicon.AddIrregular(wordnet.Lemma{Text: "buy", Class: wordnet.Verb}, "bought")
	var text []corpus.Sentence
	for line := range strings.Lines(strings.Repeat(`We will purchase the volume
		They will reserve the edition
		The children purchased a shrubbery from Bush
		The child saw the goatling in colour with the sprogling for a decade
	`, 20) + "The end") {
		text = append(text, corpus.Fields(line))
	}
	return &corpus.Language{Hash: "tiny", Text: func() []corpus.Sentence { return text }, Lexicon: func() *wordnet.Lexicon { return lexicon }, Vectors: map[string][]float32{}}
}

func TestSwaps(t *testing.T) {
	thesaurus := synonyms.For(tinyLanguage())
	for sentence, want := range map[string]string{
		"we will book it":        "reserve",
		"a book":                 "volume",
		"an book":                "edition",
		"he bought it":           "purchased",
		"Kids ran":               "Children",
		"the kid":                "child goatling",
		"he bought out the firm": "",
		"the comic books":        "",
		"ask Kid Book":           "",
		"ask bush":               "",
		"ten 10 color":           "",
		"":                       "",
	} {
		var got []string
		for _, swap := range thesaurus.Swaps(corpus.Fields(sentence)) {
			got = append(got, swap.Word)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", sentence, got, want)
		}
	}
}

// reachable tries every choice of swaps.
func reachable(x, y corpus.Sentence, swaps []synonyms.Swap, level corpus.Control) bool {
	if len(swaps) == 0 {
		return reward.Level(x, y) == level
	}
	swapped := slices.Clone(y)
	swapped[swaps[0].At] = swaps[0].Word
	return reachable(x, y, swaps[1:], level) || reachable(x, swapped, swaps[1:], level)
}

func TestBestReachesItsLevelBySwapsAlone(t *testing.T) {
	data, settings := corpustest.Load(t, "sample-formalization"), synonyms.Defaults()
	settings.Samples = 1000
	sampler := settings.New(data.Language)
	rapid.Check(t, func(t *rapid.T) {
		x, level := rapid.SampledFrom(data.Train).Draw(t, "input").Reference, rapid.SampledFrom(reward.Levels).Draw(t, "level")
		swaps, draft := sampler.Swaps(x), rapid.SampledFrom(data.Train).Draw(t, "draft").Reference
		y := sampler.Best(x, swaps, draft, level, rand.New(rand.NewPCG(1, 1)))
		for i, word := range y {
			if word != x[i] && !slices.ContainsFunc(swaps, func(s synonyms.Swap) bool { return s.At == i && s.Word == word }) {
				t.Fatalf("%q became %q", x, y)
			}
		}
		if reward.Level(x, y) != level && reachable(x, x, swaps, level) {
			t.Fatalf("%q became %q, which is not %s", x, y, level)
		}
	})
}

func TestRedrawTakesAnyKnownSynonymOfALongWord(t *testing.T) {
	x, r := corpus.Fields("the kid will book a volume for Bush"), rand.New(rand.NewPCG(1, 2))
	known := func(word string) bool { return word != "edition" }
	redrawn := func(samples int) (outputs []string) {
		sampler := synonyms.Settings{Samples: samples, Weights: reward.Weights{Readability: 1}}.New(tinyLanguage())
		for range 50 {
			outputs = append(outputs, sampler.Redraw(x, x, known, r).String())
		}
		slices.Sort(outputs)
		return slices.Compact(outputs)
	}
	// The general text lacks "book", so "volume" has no synonym left.
	noun, verb := "the kid will volume a volume for Bush", "the kid will reserve a volume for Bush"
	if got := redrawn(1); !slices.Equal(got, []string{x.String(), verb, noun}) {
		t.Errorf("one sample gives %q", got)
	}
	if got := redrawn(100); !slices.Equal(got, []string{verb}) {
		t.Errorf("the best of many are %q", got)
	}
}
