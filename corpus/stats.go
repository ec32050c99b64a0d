package corpus

// Stats describes a dataset as the paper's Table 1 does, and says how far its
// test split can be trusted.
type Stats struct {
	Splits []SplitStats `json:"splits"` // train, dev and test, as loaded
	// Published is nil unless the paper describes the dataset.
	Published *Published `json:"published,omitempty"`
	Repairs   []Repair   `json:"repairs,omitempty"`
	Overlaps  []Overlap  `json:"overlaps"`
}

// SplitStats is one column of Table 1.
type SplitStats struct {
	Split          string  `json:"split"`
	Instances      int     `json:"instances"`
	Tokens         int     `json:"tokens"`          // in the sentences y, or else the inputs
	SentenceLength float64 `json:"sentence_length"` // mean tokens
	Types          int     `json:"types"`           // distinct data types
	RecordLength   float64 `json:"record_length"`   // mean tuples
}

// Published holds the figures that the paper prints. None of them is measured here.
type Published struct {
	Splits []SplitStats `json:"splits"` // in the order of Stats.Splits
	// Note explains where they differ from the released files.
	Note string `json:"note"`
}

// An Overlap counts the test instances whose answer can be seen elsewhere.
type Overlap struct {
	What  string `json:"what"`
	Count int    `json:"count"`
	Of    int    `json:"of"` // all test instances
}

// Percent returns the share of the test split that overlaps, from 0 to 100.
func (o Overlap) Percent() float64 { return 100 * ratio(o.Count, o.Of) }

// Stats measures the dataset.
func (d *Dataset) Stats() Stats {
	return Stats{
		Splits:    []SplitStats{measure("train", d.Train), measure("dev", d.Dev), measure("test", d.Test)},
		Published: d.published,
		Repairs:   d.repairs,
		Overlaps:  d.overlaps(),
	}
}

func measure(split string, instances []Instance) SplitStats {
	tokens, tuples, types := 0, 0, map[string]bool{}
	for _, in := range instances {
		if tokens += len(in.Sentence); in.Sentence == nil {
			tokens += len(in.Reference)
		}
		tuples += len(in.Record)
		for _, t := range in.Record {
			types[t.Type] = true
		}
	}
	n := len(instances)
	return SplitStats{split, n, tokens, ratio(tokens, n), len(types), ratio(tuples, n)}
}

func (d *Dataset) overlaps() []Overlap {
	pair := func(in Instance) string { return pairKey(in.Record, in.Sentence) }
	sentence := func(in Instance) string { return pairKey(nil, in.Sentence) }
	referencePair := func(in Instance) string { return pairKey(in.ReferenceRecord, in.Reference) }
	reference := func(in Instance) string { return pairKey(nil, in.Reference) }

	overlap := func(what string, testKey func(Instance) string, among []Instance, key func(Instance) string) Overlap {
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
	case d.Language != nil:
		return []Overlap{inputs(), sentences()}
	}
	return []Overlap{
		overlap("test pairs (x, y) that are the (x′, y′) of a training row", pair, d.Train, referencePair),
		overlap("test pairs (x, y) that are also training pairs", pair, d.Train, pair),
		sentences(),
		overlap("test sentences that are a test row's reference", sentence, d.Test, reference),
	}
}

// ratio is a ÷ b, or 0 if b is.
func ratio(a, b int) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}
