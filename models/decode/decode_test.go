package decode

import (
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/nn"
)

func TestBeamPrefersTheBetterMeanToTheBetterSum(t *testing.T) {
	b := NewBeam(2)
	start := &b.Live[0]
	b.Advance([]Hypothesis{{start, 0, End, 1, -1}, {start, 0, 7, 1, -0.5}}, false)
	b.Advance([]Hypothesis{{&b.Live[0], 0, 8, 2, -3}, {&b.Live[0], 0, End, 2, -1.5}}, false)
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
