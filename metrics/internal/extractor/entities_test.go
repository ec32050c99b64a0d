package extractor

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
)

func TestComparisonMatchesNamesAndDropsDuplicates(t *testing.T) {
	x := &extractor{entities: entities{"Port_Ann_Gulls": "team"}}
	in := corpus.Input{
		Record:          corpustest.Record("Port_Ann: team=Port_Ann wins=9 wins=9 Jo_Lee: points=20 assists=4"),
		ReferenceRecord: corpustest.Record("Al: steals=2"),
	}
	found := x.entities.numeric(corpustest.Record("Gulls: wins=9 Lee: points=20 steals=2 Jo_Lee: points=20 Leeson: assists=4"))
	v := x.compare(found, in)
	var kinds []experiments.FindingKind
	for _, f := range v.Findings {
		kinds = append(kinds, f.Kind)
	}
	want := []experiments.FindingKind{experiments.Stated, experiments.Stated, experiments.Missing, experiments.Stale, experiments.Wrong}
	if diff := cmp.Diff(want, kinds) + cmp.Diff([]float64{2, 4, 2, 3}, v.Stats); diff != "" {
		t.Error(diff)
	}
}

func TestMoveNumbers(t *testing.T) {
	if got := new(extractor).moveNumbers(corpus.Fields("1 a 22 b 3 .")).String(); got != "3 a 1 b 22 ." {
		t.Errorf("got %q", got)
	}
}
