package datasets

import (
	"fmt"

	"github.com/ctrltext/ctrltext/corpus"
)

// Stats describes a dataset as the paper's Table 1 does, and says how far its
// test split can be trusted.
type Stats struct {
	Splits []corpus.SplitStats `json:"splits"` // train, dev and test, as loaded
	// Published is nil unless the paper describes the dataset.
	Published *corpus.Published `json:"published,omitempty"`
	Repairs   []corpus.Repair   `json:"repairs,omitempty"`
	Overlaps  []Overlap         `json:"overlaps"`
	// Values is nil for a task that has none.
	Values *Overlap `json:"values,omitempty"`
}

// An Overlap counts the things of one kind that can be seen elsewhere too.
type Overlap struct {
	What  string `json:"what"`
	Count int    `json:"count"`
	Of    int    `json:"of"`
}

// Percent returns the share that overlaps, from 0 to 100.
func (o Overlap) Percent() float64 { return 100 * ratio(o.Count, o.Of) }

func (o Overlap) String() string {
	return fmt.Sprintf("%d of %d (%.1f%%) %s", o.Count, o.Of, o.Percent(), o.What)
}

// Measure measures a dataset.
func Measure(d *corpus.Dataset) Stats {
	stats := Stats{
		Splits:    []corpus.SplitStats{measureSplit("train", d.Train), measureSplit("dev", d.Dev), measureSplit("test", d.Test)},
		Published: d.Published,
		Repairs:   d.Repairs,
		Overlaps:  findOverlaps(d),
	}
	if d.Task == corpus.Describe {
		stats.Values = new(foundValues(d.Train))
	}
	return stats
}

// Shares lists all that the statistics count as a share.
func (s Stats) Shares() []Overlap {
	if s.Values == nil {
		return s.Overlaps
	}
	return append([]Overlap{*s.Values}, s.Overlaps...)
}

func measureSplit(split string, instances []corpus.Instance) corpus.SplitStats {
	tokens, tuples, types := 0, 0, map[string]bool{}
	for _, in := range instances {
		if tokens += len(in.Sentence); len(in.Sentence) == 0 {
			tokens += len(in.Reference)
		}
		tuples += len(in.Record)
		for _, t := range in.Record {
			types[t.Type] = true
		}
	}
	n := len(instances)
	return splitStats(split, n, tokens, ratio(tokens, n), len(types), ratio(tuples, n))
}

func splitStats(split string, instances, tokens int, sentenceLength float64, types int, recordLength float64) corpus.SplitStats {
	return corpus.SplitStats{Split: split, Instances: instances, Tokens: tokens, SentenceLength: sentenceLength, Types: types, RecordLength: recordLength}
}

func findOverlaps(d *corpus.Dataset) []Overlap {
	pair := func(in corpus.Instance) string { return corpus.PairKey(in.Record, in.Sentence) }
	sentence := func(in corpus.Instance) string { return corpus.PairKey(nil, in.Sentence) }
	record := func(in corpus.Instance) string { return d.Task.Subject(in.Input) }
	referencePair := func(in corpus.Instance) string { return corpus.PairKey(in.ReferenceRecord, in.Reference) }
	reference := func(in corpus.Instance) string { return corpus.PairKey(nil, in.Reference) }

	overlap := func(what string, testKey func(corpus.Instance) string, among []corpus.Instance, key func(corpus.Instance) string) Overlap {
		seen := make(map[string]bool, len(among))
		for _, in := range among {
			seen[key(in)] = true
		}
		o := Overlap{What: what, Of: len(d.Test)}
		for _, in := range d.Test {
			if seen[testKey(in)] {
				o.Count++
			}
		}
		return o
	}
	inputs := func() Overlap {
		return overlap("test inputs that are also training inputs", reference, d.Train, reference)
	}
	sentences := func() Overlap {
		return overlap("test sentences that are also training sentences", sentence, d.Train, sentence)
	}
	switch {
	case d.Unanswered:
		return []Overlap{inputs()}
	case d.Task == corpus.Rewrite:
		return []Overlap{inputs(), sentences()}
	}
	return []Overlap{
		overlap("test pairs (x, y) that are the (x′, y′) of a training row", pair, d.Train, referencePair),
		overlap("test pairs (x, y) that are also training pairs", pair, d.Train, pair),
		sentences(),
		overlap("test sentences that are a test row's reference", sentence, d.Test, reference),
		overlap("test records that are also training records", record, d.Train, record),
	}
}

// ratio is a ÷ b, or 0 if b is.
func ratio(a, b int) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}
