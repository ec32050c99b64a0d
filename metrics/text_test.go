package metrics_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
)

// scoreText scores ordinary text. answers has a list for each source.
func scoreText(t *testing.T, name string, sources, outputs []string, answers [][]string) float64 {
	data := &corpus.Dataset{Info: corpus.Info{Task: corpus.Rewrite, Written: true}}
	var written []corpus.Sentence
	for i, source := range sources {
		data.Test = append(data.Test, corpus.Instance{Input: corpus.Input{ReferenceText: source}, Answers: answers[i]})
		written = append(written, corpus.Fields(outputs[i]))
	}
	return metricstest.Prepare(t, metricstest.Named(name), data)(data.Test, written)
}

func TestScoresOfText(t *testing.T) {
	outputs := []string{"The cat, aged 3.5, didn't sit on mats-or rugs (5-6).", "Bö & co won.", ""}
	answers := [][]string{{"The cat (3.5) didn't sit on the mat.", "A cat, aged 3.5, sat on mats."}, {"Bö &amp; co have won.", "They won"}, {"Yes.", "No way at all."}}
	one := func(s string) []string { return []string{s} }
	for _, c := range []struct {
		name             string
		sources, outputs []string
		answers          [][]string
		want             float64
	}{
		// These three are sacreBLEU 2.6.0's. The second has no 4-gram in common, and so is smoothed.
		{"bleu", outputs, outputs, answers, 34.03305529011981},
		{"bleu", outputs[1:2], outputs[1:2], answers[1:2], 40.93653765389909},
		{"chrf", outputs, outputs, answers, 43.68137963793618},
		{"bleu", outputs[2:], outputs[2:], answers[2:], 0},
		{"chrf", outputs[2:], outputs[2:], answers[2:], 0},
		{"chrf", one(""), one("No way at all."), answers[2:], 100},
		// It adds, keeps and deletes the right words. Of pairs it adds and deletes the right one, and keeps none.
		{"sari", one("a b"), one("a c"), [][]string{{"a c"}}, 100 * 5.0 / 12},
		{"flesch_kincaid", one(""), one("The cat sat. Dogs walked, didn't they?"), answers, 0.39*7/2 + 11.8*7/7 - 15.59},
	} {
		if got := scoreText(t, c.name, c.sources, c.outputs, c.answers); math.Abs(got-c.want) > 1e-6 {
			t.Errorf("%s of %q: got %v, want %v", c.name, c.outputs, got, c.want)
		}
	}
}

// The figures are those of sacreBLEU 2.6.0 and of EASSE's corpus_sari.
func TestScoresOfASSET(t *testing.T) {
	const (
		asset   = "facebookresearch/asset/9d659040d0d8942dbc4cd65cf357563b43fd9ab4/dataset/asset.test."
		systems = "feralvam/easse/6a4352ec299ed03fda8ee45445ca43d9c7673e89/easse/resources/data/system_outputs/turkcorpus/test/"
	)
	lines := func(path string) []string {
		data, err := os.ReadFile(filepath.Join(os.Getenv("CTRLTEXT_MIRROR"), path))
		if err != nil {
			t.Skipf("CTRLTEXT_MIRROR lacks %s", path)
		}
		return slices.Collect(strings.Lines(string(data)))
	}
	sources := lines(asset + "orig")
	answers := make([][]string, len(sources))
	for n := range 10 {
		for i, answer := range lines(asset + "simp." + strconv.Itoa(n)) {
			answers[i] = append(answers[i], answer)
		}
	}
	for system, want := range map[string][3]float64{"ACCESS": {75.985, 79.620, 40.126}, "Dress-Ls": {86.389, 75.476, 36.591}, "PBMT-R": {79.387, 82.196, 34.635}} {
		for i, name := range []string{"bleu", "chrf", "sari"} {
			if got := scoreText(t, name, sources, lines(systems+system), answers); math.Abs(got-want[i]) > 0.001 {
				t.Errorf("%s of %s: got %v, want %v", name, system, got, want[i])
			}
		}
	}
}
