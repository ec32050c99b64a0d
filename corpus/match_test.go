package corpus_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/match"
)

func TestMatch(t *testing.T) {
	const none = match.None
	for _, c := range []struct {
		name, a, b string
		want       []int
	}{
		{"by type", "food=Thai area=north near=Inn", "area=south price=low food=Greek", []int{2, 0, none}},
		{"entities cross over", "A: name=A pts=1 B: name=B pts=2 reb=3", "C: name=C pts=1 reb=9 D: name=D pts=2", []int{3, 4, 0, 1, 2}},
		{"an entity is never split", "A: pts=1 reb=2 ast=3", "C: pts=1 reb=2 D: ast=3", []int{0, 1, none}},
		{"rank before value", "A: pts=100 B: pts=90", "C: pts=90 D: pts=80", []int{0, 1}},
		{"nothing to match", "a=1", "", []int{none}},
	} {
		if got := corpus.Match(corpustest.Record(c.a), corpustest.Record(c.b)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestSimilarityRanksRecords(t *testing.T) {
	x, previous := corpustest.Record("pts=20 reb=5"), 2.0
	for _, other := range []string{"pts=20 reb=5", "pts=19 reb=5", "pts=2 reb=5", "pts=20 reb=5 ast=1", "pts=20", "ast=5"} {
		s := corpus.Similarity(x, corpustest.Record(other))
		if s >= previous {
			t.Errorf("%q has similarity %v, after %v", other, s, previous)
		}
		previous = s
	}
}

func TestMatchKeepsTypesAndEntities(t *testing.T) {
	records := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) corpus.Tuple {
		draw := func(pattern string) string { return rapid.StringMatching(pattern).Draw(t, pattern) }
		return corpus.Tuple{Type: draw("[a-c]"), Value: draw("x|[0-9]{1,25}"), Entity: draw("[A-C]")}
	}), 1, 9)
	rapid.Check(t, func(t *rapid.T) {
		a, b := records.Draw(t, "a"), records.Draw(t, "b")
		partners := corpus.Match(a, b)
		for i, j := range partners {
			for k, l := range partners[:i] {
				if j != match.None && l != match.None && (j == l || (a[i].Entity == a[k].Entity) != (b[j].Entity == b[l].Entity)) {
					t.Fatalf("%v reuses a tuple or mixes entities", partners)
				}
			}
			if j != match.None && a[i].Type != b[j].Type {
				t.Fatalf("%v pairs different types", partners)
			}
		}
		if s := corpus.Similarity(a, b); s < 0 || s > 1 || s != corpus.Similarity(b, a) || corpus.Similarity(a, a) != 1 {
			t.Fatalf("similarities %v, %v and to itself %v", s, corpus.Similarity(b, a), corpus.Similarity(a, a))
		}
	})
}
