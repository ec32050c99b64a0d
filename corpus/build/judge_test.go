package build

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
)

const (
	e2eDev     = "tuetschek/e2e-dataset/ab0d967dd5729ce455ef14ba9ffafc456a335264/devset.csv"
	e2eCleaned = "tuetschek/e2e-cleaning/164acdf986146d76f18893b3de9488725deda4c2/cleaned-data/devel-fixed.no-ol.csv"
)

// mirrored reads a file of the mirror, or skips.
func mirrored(t testing.TB, name string) format.File {
	t.Helper()
	mirror := os.Getenv(download.MirrorVariable)
	path := filepath.Join(mirror, name)
	if _, err := os.Stat(path); mirror == "" || err != nil {
		t.Skipf("needs %s: set %s to a folder that has it", name, download.MirrorVariable)
	}
	f, err := format.ReadFile(path, maxBytes)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// BenchmarkJudgeAgreement trains the fidelity judge on a dataset built from E2E, and
// asks it of each test tuple whether the human sentence states it. The records that
// Dušek, Howcroft and Rieser corrected give the answers. It is too slow to be a test.
func BenchmarkJudgeAgreement(b *testing.B) {
	r, err := Files(b.Context(), Options{TypeDifference: Usual, DevPercent: 15, TestPercent: 15, Seed: 1}, mirrored(b, e2eDev).Path)
	if err != nil {
		b.Fatal(err)
	}
	cleaned, err := readTables(b.Context(), []format.File{mirrored(b, e2eCleaned)}, Options{})
	if err != nil {
		b.Fatal(err)
	}
	corrected := map[string]corpus.Record{}
	for _, in := range cleaned.pairs() {
		corrected[wording(in.Sentence.String())] = in.Record
	}
	test := slices.DeleteFunc(slices.Clone(r.Splits[2]), func(in corpus.Instance) bool { return corrected[wording(in.Sentence.String())] == nil })
	var sentences []corpus.Sentence
	for _, in := range test {
		sentences = append(sentences, in.Sentence)
	}
	scorer, err := metricstest.Named("classifier").Prepare(b.Context(), corpus.New(corpus.Info{}, r.Splits[0], r.Splits[1], r.Splits[2]), experiments.Resources{Dir: b.TempDir(), Threads: func() int { return 1 }, Progress: func(float64) {}})
	if err != nil {
		b.Fatal(err)
	}
	verdicts, err := scorer.Score(b.Context(), test, sentences)
	if err != nil {
		b.Fatal(err)
	}
	type answer struct{ judge, truth bool }
	own, old, verbatim := map[answer]int{}, map[answer]int{}, map[answer]int{}
	for i, in := range test {
		truth := func(t corpus.Tuple) bool {
			return slices.ContainsFunc(corrected[wording(in.Sentence.String())], func(c corpus.Tuple) bool { return c.Type == t.Type && c.Value == t.Value })
		}
		found := func(kind experiments.FindingKind, t corpus.Tuple) bool {
			return slices.ContainsFunc(verdicts[i].Findings, func(f experiments.Finding) bool { return f.Kind == kind && f.Tuple == t })
		}
		for _, t := range in.Record {
			own[answer{found(experiments.Stated, t), truth(t)}]++
			verbatim[answer{slices.Contains(in.Sentence, t.Value), truth(t)}]++
		}
		for _, t := range in.ReferenceRecord {
			if !slices.ContainsFunc(in.Record, func(x corpus.Tuple) bool { return x.Value == t.Value }) {
				old[answer{found(experiments.Stale, t), truth(t)}]++
			}
		}
	}
	b.Logf("%d of %d test sentences have a corrected record", len(test), len(r.Splits[2]))
	report := func(what string, n map[answer]int) {
		yes, no, missed, imagined := n[answer{true, true}], n[answer{false, false}], n[answer{false, true}], n[answer{true, false}]
		b.Logf("%s: agreement %.1f%%; right on %d of %d stated tuples, and %d of %d unstated",
			what, 100*float64(yes+no)/float64(yes+no+missed+imagined), yes, yes+missed, no, no+imagined)
	}
	report("the judge on x", own)
	report("word for word on x", verbatim)
	report("the judge on x′", old)
}
