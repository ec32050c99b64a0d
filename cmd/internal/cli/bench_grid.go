package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"runtime/debug"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/manipulation"
)

// benchGrid times both architectures at both widths on one and two threads, and
// prints a Markdown row as each case ends. The peer, if any, runs right after each.
func benchGrid(ctx context.Context, w io.Writer, bench manipulation.Benchmark, datasets []*corpus.Dataset, peer string) error {
	fmt.Fprint(w, "| Dataset | Model | Threads | Training tokens/s | Beam sentences/s |\n| --- | --- | ---: | ---: | ---: |\n")
	var training, search []float64
	for _, data := range datasets {
		for _, bench = range gridOf(bench) {
			debug.FreeOSMemory() // of the case before
			ours, err := bench.Run(ctx, data)
			if err != nil {
				return err
			}
			tokens, sentences := fmt.Sprintf("%.0f", ours.TrainTokens), fmt.Sprintf("%.0f", ours.Sentences)
			if peer != "" {
				theirs, err := timePeer(ctx, strings.ReplaceAll(peer, "{dataset}", `"$1"`), data.Name, bench)
				if err != nil {
					return err
				}
				training, search = append(training, ours.TrainTokens/theirs.TrainTokens), append(search, ours.Sentences/theirs.Sentences)
				tokens += fmt.Sprintf(" / %.0f = %.1fx", theirs.TrainTokens, training[len(training)-1])
				sentences += fmt.Sprintf(" / %.0f = %.1fx", theirs.Sentences, search[len(search)-1])
			}
			fmt.Fprintf(w, "| %s | %s %d | %d | %s | %s |\n", data.Name, bench.Arch, bench.Dim, bench.Threads, tokens, sentences)
		}
	}
	if peer != "" {
		fmt.Fprintf(w, "| geometric mean | | | %.1fx | %.1fx |\n", stat.GeometricMean(training, nil), stat.GeometricMean(search, nil))
	}
	return nil
}

func gridOf(bench manipulation.Benchmark) (grid []manipulation.Benchmark) {
	for _, bench.Arch = range []string{"lstm", "transformer"} {
		for _, bench.Dim = range []int{128, 384} {
			for _, bench.Threads = range []int{1, 2} {
				if bench.Threads == 1 || bench.Device != experiments.CUDA {
					grid = append(grid, bench)
				}
			}
		}
	}
	return grid
}

// timePeer runs a shell command in both precisions, and keeps the better of each figure.
func timePeer(ctx context.Context, command, dataset string, b manipulation.Benchmark) (best manipulation.Speed, err error) {
	command += fmt.Sprintf(" --arch %s --dim %d --batch %d --threads %d --steps %d --decode %d", b.Arch, b.Dim, b.Batch, b.Threads, b.Updates, b.Sentences)
	for _, command := range []string{command, command + " --bf16"} {
		var complaints strings.Builder
		peer := exec.CommandContext(ctx, "sh", "-c", command, "sh", dataset)
		peer.Stderr = &complaints
		output, err := peer.Output()
		if err != nil {
			return best, fmt.Errorf("%s: %w\n%s", command, err, &complaints)
		}
		var speed manipulation.Speed
		if json.Unmarshal(output, &speed) != nil || speed.TrainTokens <= 0 || speed.Sentences <= 0 {
			return best, fmt.Errorf("%s: expected one JSON object with train_tokens_per_s and sentences_per_s, got %.200q", command, output)
		}
		best.TrainTokens, best.Sentences = max(best.TrainTokens, speed.TrainTokens), max(best.Sentences, speed.Sentences)
	}
	return best, nil
}
