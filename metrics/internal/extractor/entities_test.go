package extractor

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn"
)

func TestComparisonMatchesNamesAndDropsDuplicates(t *testing.T) {
	types := nn.Counts{}
	types.Add("wins", "points", "steals", "assists")
	x := &extractor{entities: entities{"Port_Ann_Gulls": "team"}, types: types.Vocabulary(0, 1)}
	in := corpus.Input{
		Record:          corpustest.Record("Port_Ann: team=Port_Ann wins=9 wins=9 Jo_Lee: points=20 assists=4"),
		ReferenceRecord: corpustest.Record("Al: steals=2"),
	}
	said := corpustest.Record("Gulls: wins=9 Lee: points=20 steals=2 Jo_Lee: points=20 Leeson: assists=4")
	var r reading
	var labels [][]int
	for i, t := range said {
		r.mentions, r.numbers, labels = append(r.mentions, mention{name: t.Entity}), append(r.numbers, i), append(labels, make([]int, len(said)))
		labels[i][i] = x.types.ID(t.Type)
	}
	v := x.compare(x.facts(said.Values(), r, labels), in)
	var kinds []experiments.FindingKind
	var places [][]int
	for _, f := range v.Findings {
		kinds, places = append(kinds, f.Kind), append(places, f.Places)
	}
	want := []experiments.FindingKind{experiments.Stated, experiments.Stated, experiments.Missing, experiments.Stale, experiments.Wrong}
	if diff := cmp.Diff(want, kinds) + cmp.Diff([][]int{{0}, {1, 3}, nil, {2}, {4}}, places) + cmp.Diff([]float64{2, 4, 2, 3}, v.Stats); diff != "" {
		t.Error(diff)
	}
}

func TestMoveNumbers(t *testing.T) {
	if got := new(extractor).moveNumbers(corpus.Fields("1 a 22 b 3 .")).String(); got != "3 a 1 b 22 ." {
		t.Errorf("got %q", got)
	}
}
