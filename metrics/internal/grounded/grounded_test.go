package grounded

import (
	"math"
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
)

func TestPremise(t *testing.T) {
	x := corpustest.Record("Hawks: team=Hawks points=98 wins=9 losses=7 Bulls: team=Bulls points=102 wins=7 home=Chicago Al: player=Al")
	const facts = "Hawks has 98 points, 9 wins, 7 losses. Bulls is Chicago (home) and has 102 points, 7 wins. There is Al."
	for output, want := range map[string]string{
		"The Hawks (9-7) lost 98 - 102.": facts + " Bulls beats Hawks in points.",
		"They got 98 and 102.":           facts,
	} {
		if got := premise(x, output); got != want {
			t.Errorf("for %q: %q", output, got)
		}
	}
}

func TestOnlyTheRecordAndTheReferencesWordingAreExcused(t *testing.T) {
	train := slices.Repeat([]corpus.Instance{corpustest.Instance("Zizzi: name=Zizzi food=Thai", "Zizzi serves Thai food", "", "")}, 100)
	in := corpustest.Instance("Aromi: name=Aromi area=city_centre", "", "Cotto: name=Cotto food=Thai", "Visit Cotto , a Thai gem with 3 floors")
	w, last := newWording(&corpus.Dataset{Train: train}), math.Inf(1)
	for i, output := range []string{"Visit Aromi, a City Centre gem!", "Aromi serves", "Aromi, a Thai gem", "Aromi, a Thai gem with 3 floors"} {
		excuse := w.excuse(in.Input, output)
		if excuse >= last || (excuse == 1) != (i == 0) {
			t.Errorf("%q is excused by %v, after %v", output, excuse, last)
		}
		last = excuse
	}
}
