package metrics_test

import (
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
)

// Replaced returns y′ with each value of x′ replaced by x's value of that type, if
// it has one.
func Replaced(in corpus.Input) corpus.Sentence {
	output, _, _ := replace(in)
	return output
}

// Stuffed returns Replaced with the values of x that found no place, last first, in
// the other slots from the left. It writes things like "a £20-25 customer rating",
// which a content judge must not credit.
func Stuffed(in corpus.Input) corpus.Sentence {
	output, stale, placed := replace(in)
	for _, t := range slices.Backward(in.Record) {
		if !placed[t.Type] && len(stale) > 0 {
			output[stale[0]], stale = t.Value, stale[1:]
		}
	}
	return output
}

// replace also returns the places of the values of x′ that it left, and the types
// that it placed.
func replace(in corpus.Input) (output corpus.Sentence, stale []int, placed map[string]bool) {
	typeOf, valueOf := map[string]string{}, map[string]string{}
	for _, t := range in.ReferenceRecord {
		typeOf[t.Value] = t.Type
	}
	for _, t := range in.Record {
		valueOf[t.Type] = t.Value
	}
	output, placed = slices.Clone(in.Reference), map[string]bool{}
	for i, token := range output {
		typ, isSlot := typeOf[token]
		if !isSlot {
			continue
		}
		if value, ok := valueOf[typ]; ok {
			output[i], placed[typ] = value, true
		} else {
			stale = append(stale, i)
		}
	}
	return output, stale, placed
}

func TestProbes(t *testing.T) {
	const reference = "Nettle , a low rated pub , is cheap . Try Nettle"
	in := corpus.Input{
		Record:          corpustest.Record("name=Marrow food=Thai area=riverside"),
		Reference:       corpus.Fields(reference),
		ReferenceRecord: corpustest.Record("name=Nettle kind=pub price=cheap rating=low"),
	}
	for want, got := range map[string]corpus.Sentence{
		"Marrow , a low rated pub , is cheap . Try Marrow":        Replaced(in),
		"Marrow , a riverside rated Thai , is cheap . Try Marrow": Stuffed(in),
		reference: in.Reference,
	} {
		if got.String() != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
