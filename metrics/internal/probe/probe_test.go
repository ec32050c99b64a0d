package probe_test

import (
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/metrics/internal/probe"
)

func TestProbes(t *testing.T) {
	const reference = "Nettle , a low rated pub , is cheap . Try Nettle"
	in := corpus.Input{
		Record:          corpustest.Record("name=Marrow food=Thai area=riverside"),
		Reference:       corpus.Fields(reference),
		ReferenceRecord: corpustest.Record("name=Nettle kind=pub price=cheap rating=low"),
	}
	for want, got := range map[string]corpus.Sentence{
		"Marrow , a low rated pub , is cheap . Try Marrow":        probe.Replaced(in),
		"Marrow , a riverside rated Thai , is cheap . Try Marrow": probe.Stuffed(in),
		reference: in.Reference,
	} {
		if got.String() != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
