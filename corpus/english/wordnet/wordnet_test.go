package wordnet_test

import (
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus/english/wordnet"
)

func TestParse(t *testing.T) {
	l := wordnet.Parse(map[string]string{
		"wordnet/data.noun":   "  1 a licence\n01 05 n 02 pup 0 Rex 0 002 @ 02 n 0000 ;u 03 n 0000 | a gloss\n02 05 n 02 dog 0 pup 1 000 | another\n",
		"wordnet/data.verb":   "01 29 v 02 go 0 travel 0 000 02 + 01 00 + 08 02 | a gloss\n",
		"wordnet/data.adj":    "01 00 s 01 alone(p) 0 000 | a gloss\n",
		"wordnet/verb.exc":    "went go\n",
		"wordnet/index.sense": "pup%1:05:00:: 01 2 3\npup%1:05:01:: 02 1 40\nalone%5:00:00:x:00 01 1 7\n",
	})
	pup := l.Senses(wordnet.Lemma{Text: "pup"})
	if len(pup) != 2 || pup[0].Rank != 2 || pup[1].Uses != 40 || !pup[0].Synset.Marked || pup[1].Synset.Marked || pup[0].Synset.Near[0] != pup[1].Synset {
		t.Errorf("pup: %+v and %+v", pup[0], pup[1])
	}
	if !l.Senses(wordnet.Lemma{Text: "rex"})[0].Name || pup[0].Name || l.Senses(wordnet.Lemma{Text: "alone", Class: wordnet.Adjective})[0].Uses != 7 {
		t.Error("a name or an adjective is misread")
	}
	verbs := l.Senses(l.Forms("went")[0].Lemma)[0].Synset.Senses
	if verbs[0].Frames != 1<<1 || verbs[1].Frames != 1<<1|1<<8 {
		t.Errorf("frames %b and %b", verbs[0].Frames, verbs[1].Frames)
	}
}

func TestInflectsBothWays(t *testing.T) {
	l := wordnet.New()
	form := func(text string, class wordnet.Class, inflection wordnet.Inflection) wordnet.Form {
		f := wordnet.Form{Lemma: wordnet.Lemma{Text: text, Class: class}, Inflection: inflection}
		l.Add(f.Lemma, &wordnet.Synset{})
		return f
	}
	words := map[string]wordnet.Form{
		"cities": form("city", wordnet.Noun, wordnet.S), "days": form("day", wordnet.Noun, wordnet.S),
		"boxes": form("box", wordnet.Noun, wordnet.S), "firemen": form("fireman", wordnet.Noun, wordnet.S),
		"hoping": form("hope", wordnet.Verb, wordnet.Ing), "hopping": form("hop", wordnet.Verb, wordnet.Ing),
		"seeing": form("see", wordnet.Verb, wordnet.Ing), "goes": form("go", wordnet.Verb, wordnet.S),
		"used": form("use", wordnet.Verb, wordnet.Past), "tried": form("try", wordnet.Verb, wordnet.Past),
	}
	l.AddIrregular(words["hopping"].Lemma, "hopping")
	for word, f := range words {
		if got, _ := l.Spell(f); got != word {
			t.Errorf("%v is spelt %q", f, got)
		}
		if got := l.Forms(word); !slices.Equal(got, []wordnet.Form{f}) {
			t.Errorf("%s is read as %v", word, got)
		}
	}
	take := form("take", wordnet.Verb, wordnet.Past)
	l.AddIrregular(take.Lemma, "took")
	l.AddIrregular(take.Lemma, "taken")
	if got, ok := l.Spell(take); ok {
		t.Errorf("it chose %q", got)
	}
}
