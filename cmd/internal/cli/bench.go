package cli

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/manipulation"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn/kernel"
	"github.com/ctrltext/ctrltext/nn/kernel/cuda"
)

func (a Program) benchCommand() *cobra.Command {
	var (
		bench                   manipulation.Benchmark
		dataset, peer           string
		asJSON, inFloat32, grid bool
	)
	c := &cobra.Command{
		Use:     "bench",
		Short:   "Time training and beam search",
		Example: "  ctrltext bench --dataset restaurant --dim 128\n  ctrltext bench --arch transformer --device cuda --steps 200",
		Args:    cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			err := errors.Join(train.Within("--threads", bench.Threads, 1, 1024), train.Within("--length", bench.Length, 0, 256),
				train.Within("--steps", bench.Updates, 1, 1e6), train.Within("--decode", bench.Sentences, 1, 1e6))
			if err != nil {
				return err
			}
			name, onGPU := kernel.Name(), bench.Device == experiments.CUDA
			if onGPU {
				if name, _, err = cuda.Open(); err != nil {
					return err
				}
			}
			if bench.Precision = experiments.Float32; (onGPU || kernel.HasBFloat16()) && !inFloat32 {
				bench.Precision = experiments.BFloat16
			}
			names := []string{dataset}
			if grid && !c.Flags().Changed("dataset") {
				names = []string{"nba", "restaurant"}
			}
			loaded, err := a.loadDatasets(c.Context(), c.ErrOrStderr(), names...)
			if err != nil {
				return err
			}
			if grid || peer != "" {
				return benchGrid(c.Context(), c.OutOrStdout(), bench, loaded, peer)
			}
			speed, err := bench.Run(c.Context(), loaded[0])
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(c.OutOrStdout()).Encode(speed)
			}
			_, err = fmt.Fprintf(c.OutOrStdout(), "%s %d on %s (%s, %s, threads: %d): %.0f training tokens/s (%.0f GFLOP/s), %.1f sentences/s\n",
				bench.Arch, bench.Dim, dataset, name, bench.Precision, bench.Threads, speed.TrainTokens, speed.TrainGFLOPs, speed.Sentences)
			return err
		},
	}
	deviceFlag(c, &bench.Device)
	flags := c.Flags()
	flags.StringVar(&dataset, "dataset", "nba", "the dataset to train on")
	flags.StringVar(&bench.Arch, "arch", "lstm", "lstm or transformer")
	flags.IntVar(&bench.Dim, "dim", 384, "the model's width")
	flags.IntVar(&bench.Batch, "batch", 32, "instances in an update")
	flags.IntVar(&bench.Length, "length", 0, "repeat or cut each training sentence to this many tokens")
	flags.IntVar(&bench.Threads, "threads", 1, "threads to use")
	flags.IntVar(&bench.Updates, "steps", 20, "updates to time")
	flags.IntVar(&bench.Sentences, "decode", 128, "sentences to time")
	flags.BoolVar(&inFloat32, "float32", false, "multiply in float32 even if the processor has bfloat16")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object")
	flags.BoolVar(&grid, "grid", false, "time both models at widths 128 and 384, on 1 and 2 threads and both real datasets")
	flags.StringVar(&peer, "peer", "", "a shell `command` to time beside the grid; {dataset} stands for the dataset's name")
	for _, flag := range []string{"arch", "dim", "threads", "json"} {
		c.MarkFlagsMutuallyExclusive(flag, "grid")
		c.MarkFlagsMutuallyExclusive(flag, "peer")
	}
	return c
}
