package manipulation

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
)

func TestShufflingHidesTheOrderOfARecord(t *testing.T) {
	// Training lacks Cy and 9, so they are copied by their places.
	record, target := corpustest.Record("Cy: name=Cy points=9 assists=3"), corpus.Fields("Cy had 9")
	reversed := slices.Clone(record)
	slices.Reverse(reversed)
	for _, shuffle := range []bool{false, true} {
		m := newTestModel(t, Network{Width: 8, Copy: true, Mask: MaskOwn, ShuffleTuples: shuffle})
		l, s := m.NewLossGraph(1), m.NewSearcher(Decoding{Beam: 2, MaxLength: 4})
		try := func(r corpus.Record, seed uint64) (loss, logP float64) {
			must(s.Generate(t.Context(), []corpus.Input{{Record: r, Reference: ann.Reference}}))
			return must(l.Run([]corpus.Sentence{ann.Reference}, []Example{{r, 0, target, 1}}, seed)), must(s.search(1))[0].Best.LogP
		}
		orders := map[string]bool{}
		for seed := range uint64(40) {
			loss, logP := try(record, seed)
			orders[fmt.Sprint(l.values[0])] = true
			if word := m.vocabulary.words.Word(l.targets[2].Word, l.values[0]); word != "9" {
				t.Fatalf("in the order %v, the target 9 became %s", l.values[0], word)
			}
			if otherLoss, otherLogP := try(reversed, seed); (loss == otherLoss) != shuffle || (logP == otherLogP) != shuffle {
				t.Fatalf("shuffle %v: the two orders have the losses %v and %v, and search gives %v and %v", shuffle, loss, otherLoss, logP, otherLogP)
			}
		}
		if shuffle && len(orders) != 6 || record[0].Value != "Cy" {
			t.Errorf("training saw the orders %v, and left the record as %v", orders, record)
		}
	}
}
