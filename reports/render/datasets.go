package render

import (
	"fmt"
	"io"
	"strconv"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/reports"
)

// WriteStats writes the paper's Table 1 for some datasets, with what was
// repaired in each and how much of its test split occurs elsewhere.
func WriteStats(w io.Writer, all []*corpus.Dataset) error {
	var out terminal
	for i, data := range all {
		if i > 0 {
			out.print("")
		}
		out.print(data.Name + ": " + data.Title)
		out.stats(datasets.Measure(data))
		out.print(data.Credit)
	}
	return out.flush(w)
}

func (t *terminal) stats(stats datasets.Stats) {
	line := func(label string, s corpus.SplitStats) []string {
		return []string{
			label, strconv.Itoa(s.Instances), strconv.Itoa(s.Tokens),
			reports.Usual.Text(s.SentenceLength), strconv.Itoa(s.Types), reports.Usual.Text(s.RecordLength),
		}
	}
	g := reports.Grid{Header: []string{"Split", "Instances", "Tokens", "Sentence length", "Data types", "Record length"}, TextWidths: []int{reports.LabelWidth}}
	for i, split := range stats.Splits {
		g.Add(line(split.Split, split)...)
		if stats.Published != nil {
			g.Lines = append(g.Lines, reports.Line{Kind: reports.PublishedLine, Fields: reports.Plain(line(reports.PublishedLabel, stats.Published.Splits[i])...)})
		}
	}
	t.grid(g)
	if stats.Published != nil {
		t.print(stats.Published.Note)
	}
	for _, r := range stats.Repairs {
		t.print(fmt.Sprintf("%s, %d %s: %s", r.Split, r.Count, r.Action, r.Reason))
	}
	for _, o := range stats.Shares() {
		t.print(o.String())
	}
}
