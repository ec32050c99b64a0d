package build

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/format"
)

// An agreement counts the tuples of our records, of the authors', and of both.
type agreement struct{ sentences, ours, theirs, both int }

func (a *agreement) add(ours, theirs corpus.Record) {
	a.sentences, a.ours, a.theirs = a.sentences+1, a.ours+len(ours), a.theirs+len(theirs)
	left := slices.Clone(theirs)
	for _, t := range ours {
		if i := slices.Index(left, t); i >= 0 {
			a.both, left = a.both+1, slices.Delete(left, i, i+1)
		}
	}
}

func (a agreement) f1() float64 { return 200 * float64(a.both) / float64(a.ours+a.theirs) }

func (a agreement) String() string {
	return fmt.Sprintf("%d sentences, precision %.1f, recall %.1f, F1 %.1f",
		a.sentences, 100*float64(a.both)/float64(a.ours), 100*float64(a.both)/float64(a.theirs), a.f1())
}

// The rules were written from the first half of the authors' dev split.
func TestExtractionAgreesWithTheAuthors(t *testing.T) {
	nba := corpustest.Load(t, "nba")
	src, err := readGames(t.Context(), []format.File{mirrored(t, "rotowire/valid.json")}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	ours := map[string]corpus.Record{}
	for _, in := range slices.Backward(src.pairs()) {
		ours[in.Sentence.String()] = in.Record
	}
	var halves [2]agreement
	var whole, numbers agreement
	onlyNumbers := func(x corpus.Record) corpus.Record {
		return slices.DeleteFunc(slices.Clone(x), func(t corpus.Tuple) bool { return !corpus.IsNumber(t.Value) })
	}
	for i, in := range nba.Dev {
		if x, ok := ours[in.Sentence.String()]; ok {
			halves[2*i/len(nba.Dev)].add(x, in.Record)
			whole.add(x, in.Record)
			numbers.add(onlyNumbers(x), onlyNumbers(in.Record))
		}
	}
	t.Logf("first half: %v\nsecond half: %v\nwhole: %v\nnumbers alone: %v", halves[0], halves[1], whole, numbers)
	if halves[1].f1() < 90 || whole.f1() < 90 || whole.sentences < len(nba.Dev)*9/10 {
		t.Error("want F1 of 90 or more, on nine in ten of the authors' sentences")
	}
}
