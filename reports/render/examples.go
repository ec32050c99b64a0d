package render

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// Limits on a page's examples, which are most of its size.
const (
	maxOutputs  = 11_000 // in all
	minExamples = 12     // of a dataset
	maxExamples = 600
	// gapsShown is how many sentences each pair of systems brings for each score.
	gapsShown = 3
)

// An example is a test instance with what each system made of it.
type example struct {
	Line int `json:"line"`
	// Random is set unless the example was picked because systems differ on it.
	Random          bool   `json:"random"`
	Record          []fact `json:"record"`
	ReferenceRecord []fact `json:"referenceRecord"`
	Reference       string `json:"reference"`
	// Outputs has an item for each row, which is nil if it has no scored run.
	Outputs []*output `json:"outputs"`
}

type output struct {
	Text string `json:"text"`
	// Scores has nil where a score does not apply.
	Scores []*float64 `json:"scores"`
	Facts  findings   `json:"facts"`
}

// A fact is a tuple's type, value and entity, without the keys that would double
// its size.
type fact [3]string

func factOf(t corpus.Tuple) fact {
	t = text.Record(corpus.Record{t})[0]
	return fact{t.Type, t.Value, t.Entity}
}

func factsOf(record corpus.Record) []fact {
	facts := make([]fact, len(record))
	for i, t := range record {
		facts[i] = factOf(t)
	}
	return facts
}

type findings map[experiments.FindingKind][]fact

// add keeps those of a metric's findings that no earlier metric has ruled on, so
// that the judge, which comes first, overrules a mere match of words.
func (f findings) add(more []experiments.Finding) {
	ruled := slices.Concat(slices.Collect(maps.Values(f))...)
	for _, finding := range more {
		if t := factOf(finding.Tuple); !slices.ContainsFunc(ruled, func(r fact) bool { return r[0] == t[0] && r[1] == t[1] }) {
			f[finding.Kind] = append(f[finding.Kind], t)
		}
	}
}

// examples reads about as many examples as hold a number of outputs.
func (t table) examples(ctx context.Context, log *runlog.Log, testSize, outputs int) ([]example, error) {
	scores, err := t.SentenceScores(ctx, log)
	if err != nil {
		return nil, err
	}
	random := choose(scores, testSize, min(max(outputs/len(t.Rows), minExamples), maxExamples))
	positions := slices.Sorted(maps.Keys(random))
	instances, err := log.InstancesAt(ctx, t.Hash, positions)
	if err != nil {
		return nil, err
	}
	convention, err := reports.Convention(ctx, log, t.Task, t.Hash)
	if err != nil {
		return nil, err
	}
	examples := make([]example, len(instances))
	for i, in := range instances {
		examples[i] = example{
			Line: positions[i] + 1, Random: random[positions[i]], Record: factsOf(in.Record), ReferenceRecord: factsOf(in.ReferenceRecord),
			Reference: convention.Shown(in, in.Reference), Outputs: make([]*output, len(t.Rows)),
		}
	}
	for r, row := range t.Rows {
		outputs, err := t.outputs(ctx, log, row.Shown(), positions)
		if err != nil {
			return nil, err
		}
		for i, o := range outputs {
			for c, column := range scores[r] {
				if o.Scores = append(o.Scores, nil); column != nil {
					o.Scores[c] = new(row.Cells[c].Decimals.Round(column[positions[i]]))
				}
			}
			o.Text, examples[i].Outputs[r] = convention.Shown(instances[i], corpus.Fields(o.Text)), o
		}
	}
	return examples, nil
}

func (t table) outputs(ctx context.Context, log *runlog.Log, run *runlog.Run, positions []int) ([]*output, error) {
	if run == nil {
		return nil, nil
	}
	texts, err := log.OutputsAt(ctx, run.ID, positions)
	if err != nil {
		return nil, err
	}
	outputs := make([]*output, len(texts))
	for i, written := range texts {
		outputs[i] = &output{Text: written, Facts: findings{}}
	}
	read := map[string]bool{}
	for _, c := range t.ColumnsOf(experiments.Content) {
		column := t.Columns[c]
		if _, has := run.Scores[column.Name]; !has || read[column.Metric] {
			continue
		}
		read[column.Metric] = true
		all, err := log.FindingsAt(ctx, run.ID, column, positions)
		if err != nil {
			return nil, err
		}
		for i, found := range all {
			outputs[i].Facts.add(found)
		}
	}
	return outputs, nil
}

// choose picks n of the test instances, and says which were drawn at random. At
// least a third are. The rest are where two systems differ most, and neighbouring
// rows pick first, since they are the ablations of one another.
func choose(s reports.SentenceScores, testSize, n int) (random map[int]bool) {
	random = map[int]bool{}
	draws := rand.New(rand.NewPCG(1, 2)).Perm(testSize)
	draw := func(total int) {
		for ; len(draws) > 0 && len(random) < total; draws = draws[1:] {
			random[draws[0]] = true
		}
	}
	draw(n / 3)
	for apart := 1; apart < len(s); apart++ {
		for a := 0; a+apart < len(s) && len(random) < n; a++ {
			for c := range min(len(s[a]), len(s[a+apart])) {
				for _, position := range widestGaps(s[a][c], s[a+apart][c], gapsShown) {
					if _, ok := random[position]; !ok {
						random[position] = false
					}
				}
			}
		}
	}
	draw(n)
	return random
}

// widestGaps returns up to n positions at which two lists differ, the widest first.
func widestGaps(a, b []float64, n int) []int {
	gap := func(i int) float64 { return math.Abs(a[i] - b[i]) }
	var widest []int
	for i := range min(len(a), len(b)) {
		place := len(widest)
		for place > 0 && gap(i) > gap(widest[place-1]) {
			place--
		}
		if place < n && gap(i) > 0 {
			widest = slices.Insert(widest, place, i)[:min(n, len(widest)+1)]
		}
	}
	return widest
}
