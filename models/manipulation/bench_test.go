package manipulation

import (
	"fmt"
	"testing"

	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// BenchmarkModels is the bench command's work, in a form that go test can profile.
func BenchmarkModels(b *testing.B) {
	data, precision := corpustest.Load(b, "nba"), experiments.Float32
	if kernel.HasBFloat16() {
		precision = experiments.BFloat16
	}
	for _, arch := range []string{"lstm", "transformer"} {
		for _, dim := range []int{128, 384} {
			for _, threads := range []int{1, 2} {
				b.Run(fmt.Sprintf("%s/%d/threads=%d", arch, dim, threads), func(b *testing.B) {
					speed, err := Benchmark{Arch: arch, Dim: dim, Batch: 32, Threads: threads, Updates: b.N, Sentences: 8 * b.N, Precision: precision}.Run(b.Context(), data)
					if err != nil {
						b.Fatal(err)
					}
					b.ReportMetric(speed.TrainTokens, "tokens/s")
					b.ReportMetric(speed.Sentences, "sentences/s")
				})
			}
		}
	}
}
