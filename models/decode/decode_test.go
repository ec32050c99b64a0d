package decode

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/nn"
)

func TestBeamPrefersTheBetterMeanToTheBetterSum(t *testing.T) {
	b := NewBeam(2)
	start := &b.Live[0]
	advance(&b, []Hypothesis{{start, 0, End, 1, -1}, {start, 0, 7, 1, -0.5}})
	advance(&b, []Hypothesis{{&b.Live[0], 0, 8, 2, -3}, {&b.Live[0], 0, End, 2, -1.5}})
	if got := b.Best.Words(); len(b.Live) > 0 || !slices.Equal(got, []int{7}) {
		t.Errorf("got %v, with %d hypotheses live", got, len(b.Live))
	}
}

func TestUnknownWordsAreCopiedByTheirPlace(t *testing.T) {
	v, source := NewVocabulary(nn.Counts{"cat": 2, "rare": 1}, 2), []string{"cat", "Zoë", "rare"}
	for _, word := range source {
		if got := v.Word(v.OutputID(word, source), source); got != word {
			t.Errorf("%s came back as %s", word, got)
		}
	}
	ids := v.Known(v.OutputID("cat", source), v.OutputID("Zoë", source), v.OutputID("dog", source))
	if !slices.Equal(ids, []int{End + 1, nn.Unknown, nn.Unknown}) {
		t.Errorf("an embedding reads %v", ids)
	}
}

func advance(b *Beam, candidates []Hypothesis) {
	for _, h := range candidates {
		b.Offer(h)
	}
	b.Advance(false)
}

func TestABeamKeepsWhatSortingAllOffersWould(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		b, all := NewBeam(1+rng.IntN(4)), []Hypothesis{}
		width, start := len(b.Live), &b.Live[0]
		for row := range 12 {
			p := float32(1+rng.IntN(9)) / 9 // with ties
			if all = append(all, start.Then(row, End+rng.IntN(4), p)); p > b.Least(start) {
				b.Offer(all[row])
			}
		}
		b.Advance(false)
		slices.SortStableFunc(all, func(x, y Hypothesis) int { return cmp.Compare(y.LogP, x.LogP) })
		want := slices.DeleteFunc(slices.Clone(all), func(h Hypothesis) bool { return h.Word == End || all[0].Word == End })
		want = want[:min(width, len(want))]
		firstEnd := slices.IndexFunc(all, func(h Hypothesis) bool { return h.Word == End })
		if ended := 0 <= firstEnd && firstEnd < width; !slices.Equal(b.Live[:len(want)], want) || ended != (b.Best != nil) || ended && *b.Best != all[firstEnd] {
			t.Fatalf("of %v, a beam of %d keeps %v, and ends with %v", all, width, b.Live, b.Best)
		}
	}
}
