package reports

import (
	"fmt"
	"io"
	"strconv"

	"github.com/ctrltext/ctrltext/corpus"
)

// WriteStats writes the paper's Table 1 for some datasets, with what was
// repaired in each and how much of its test split occurs elsewhere.
func WriteStats(w io.Writer, datasets []*corpus.Dataset) error {
	var out terminal
	for i, data := range datasets {
		if i > 0 {
			out.print("")
		}
		out.print(data.Name + ": " + data.Title)
		out.stats(data.Stats())
		out.print(data.Credit)
	}
	return out.flush(w)
}

func (t *terminal) stats(stats corpus.Stats) {
	line := func(label string, s corpus.SplitStats) []string {
		return []string{
			label, strconv.Itoa(s.Instances), strconv.Itoa(s.Tokens),
			usual.text(s.SentenceLength), strconv.Itoa(s.Types), usual.text(s.RecordLength),
		}
	}
	g := Grid{Header: []string{"Split", "Instances", "Tokens", "Sentence length", "Data types", "Record length"}, TextWidths: []int{labelWidth}}
	for i, split := range stats.Splits {
		g.add(line(split.Split, split)...)
		if stats.Published != nil {
			g.Lines = append(g.Lines, Line{PublishedLine, plain(line(publishedLabel, stats.Published.Splits[i])...)})
		}
	}
	t.grid(g)
	if stats.Published != nil {
		t.print(stats.Published.Note)
	}
	for _, r := range stats.Repairs {
		t.print(fmt.Sprintf("%s, %d %s: %s", r.Split, r.Count, r.Action, r.Reason))
	}
	for _, o := range stats.Overlaps {
		t.print(fmt.Sprintf("%d of %d (%.1f%%) %s", o.Count, o.Of, o.Percent(), o.What))
	}
}
