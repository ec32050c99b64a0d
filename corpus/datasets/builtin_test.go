package datasets_test

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/corpus/download"
)

func TestOnlyGeneratedDataNeedsNoFiles(t *testing.T) {
	for _, source := range datasets.Builtin() {
		d, err := source.Load(t.Context(), &download.Fetcher{Mirror: t.TempDir()})
		if errors.Is(err, download.ErrUnavailable) == source.Generated || err == nil && d.HasLanguage != (d.Language != nil) {
			t.Errorf("%s with an empty mirror: got %v", source.Name, err)
		}
	}
}

func TestSamples(t *testing.T) {
	for name, paraphrased := range map[string]bool{"sample-basketball": false, "sample-restaurant": true} {
		t.Run(name, func(t *testing.T) {
			d := corpustest.Load(t, name)
			if corpustest.Load(t, name).Hash != d.Hash {
				t.Error("two loads differ")
			}
			if stats := datasets.Measure(d); slices.ContainsFunc(stats.Overlaps[:4], func(o datasets.Overlap) bool { return o.Count > 0 }) || stats.Published != nil {
				t.Errorf("overlaps %v, published figures %v", stats.Overlaps, stats.Published)
			}
			training := map[string]corpus.Record{}
			for _, in := range d.Train {
				training[in.Sentence.String()] = in.Record
			}
			values, frames, tuples, unstated := d.Values(), map[string]bool{}, 0, 0
			for _, in := range slices.Concat(d.Train, d.Dev, d.Test) {
				if !slices.Equal(training[in.Reference.String()], in.ReferenceRecord) {
					t.Fatalf("%q is not a training pair", in.Reference)
				}
				if maps.Equal(types(in.Record), types(in.ReferenceRecord)) {
					t.Fatalf("%v and %v have the same types", in.Record, in.ReferenceRecord)
				}
				if strings.ContainsAny(in.Sentence.String(), "{|}%") {
					t.Fatalf("%q holds part of a template", in.Sentence)
				}
				frames[slices.DeleteFunc(slices.Clone(in.Sentence), func(token string) bool { return values[token] }).String()] = true
				for _, tuple := range in.Record {
					tuples++
					if !slices.Contains(in.Sentence, tuple.Value) {
						unstated++
					}
				}
			}
			if len(frames) < 2500 || (unstated > 0) != paraphrased || unstated > tuples/4 {
				t.Errorf("%d frames; %d of %d values paraphrased", len(frames), unstated, tuples)
			}
		})
	}
}

func types(x corpus.Record) map[string]int {
	counts := map[string]int{}
	for _, t := range x {
		counts[t.Type]++
	}
	return counts
}

func TestRealData(t *testing.T) {
	pairs := map[string]string{}
	for _, c := range []struct {
		name                     string
		sizes, repairs, overlaps []int
	}{
		{"nba", []int{31_235, 6_765, 6_930}, []int{132, 77, 31_235}, []int{17, 39, 49, 10, 1_034}},
		{"restaurant", []int{29_487, 6_300, 6_274}, []int{8_360, 15}, []int{280, 296, 311, 979, 6_267}},
		{"restaurant-leaky", []int{29_487, 6_300, 6_274}, nil, []int{4_361, 296, 311, 979, 6_267}},
	} {
		d := corpustest.Load(t, c.name)
		pairs[c.name] = d.PairsHash
		stats := datasets.Measure(d)
		var sizes, repairs []int
		for i, s := range stats.Splits {
			sizes = append(sizes, s.Instances)
			if p := stats.Published.Splits[i]; s.Types != p.Types || math.Abs(s.SentenceLength-p.SentenceLength) > 0.015 || math.Abs(s.RecordLength-p.RecordLength) > 0.015 {
				t.Errorf("%s: measured %+v, published %+v", c.name, s, p)
			}
		}
		for _, r := range stats.Repairs {
			repairs = append(repairs, r.Count)
		}
		if diff := cmp.Diff([][]int{c.sizes, c.repairs, c.overlaps}, [][]int{sizes, repairs, overlaps(stats)}); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
		if leaks := foreignReferences(d); c.name == "restaurant" && leaks > 0 {
			t.Errorf("%d training references are not training sentences", leaks)
		}
	}
	if pairs["restaurant"] != pairs["restaurant-leaky"] {
		t.Error("closing the leak changed the pairs (x, y)")
	}
}

func foreignReferences(d *corpus.Dataset) int {
	training, n := map[string]bool{}, 0
	for _, in := range d.Train {
		training[in.Sentence.String()] = true
	}
	for _, in := range d.Train {
		if !training[in.Reference.String()] {
			n++
		}
	}
	return n
}

func BenchmarkLoad(b *testing.B) {
	for _, info := range datasets.Builtin() {
		b.Run(info.Name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				corpustest.Load(b, info.Name)
			}
		})
	}
}

func overlaps(s datasets.Stats) (counts []int) {
	for _, o := range s.Overlaps {
		counts = append(counts, o.Count)
	}
	return counts
}
