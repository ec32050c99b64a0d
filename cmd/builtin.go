package cmd

import (
	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/baselines/advst"
	"github.com/ctrltext/ctrltext/baselines/attncopy"
	"github.com/ctrltext/ctrltext/baselines/editor"
	"github.com/ctrltext/ctrltext/baselines/exec"
	"github.com/ctrltext/ctrltext/baselines/mast"
	"github.com/ctrltext/ctrltext/baselines/mueller"
	"github.com/ctrltext/ctrltext/baselines/outputs"
	"github.com/ctrltext/ctrltext/baselines/rule"
	"github.com/ctrltext/ctrltext/baselines/sampler"
	"github.com/ctrltext/ctrltext/baselines/skyline"
	"github.com/ctrltext/ctrltext/baselines/unchanged"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics"
	"github.com/ctrltext/ctrltext/metrics/classifier"
	"github.com/ctrltext/ctrltext/metrics/extractor"
	"github.com/ctrltext/ctrltext/models"
	"github.com/ctrltext/ctrltext/models/formal"
	"github.com/ctrltext/ctrltext/nn/kernel"
	"github.com/ctrltext/ctrltext/nn/kernel/cuda"
	"github.com/ctrltext/ctrltext/runs"
)

// Builtin returns the program with its own systems and metrics.
func Builtin() App {
	return App{
		Methods: []experiments.Method{
			attncopy.Method,
			rule.Method,
			mast.Method,
			advst.Method,
			models.LSTM,
			models.Transformer,
			editor.Method,
			unchanged.Method,
			sampler.Method,
			formal.Autoencoder,
			formal.WithPredictor,
			formal.NoPredictor,
			formal.OneShot,
			mueller.Method,
			skyline.Method,
			exec.Method,
			outputs.Method,
		},
		Metrics: []experiments.Metric{
			extractor.Metric,
			classifier.Metric,
			metrics.StyleBLEU,
			metrics.StyleBLEUReleased,
			metrics.Verbatim,
			metrics.Perplexity,
			metrics.Readability,
			metrics.Relatedness,
			metrics.LMScore,
			metrics.ControlAgreement,
			metrics.FleschKincaid,
			metrics.HeldOutPerplexity,
			metrics.BLEU,
			metrics.InputBLEU,
		},
		OpenGPU:  cuda.Name,
		Commands: []*cobra.Command{benchCommand()},
		Kernel:   runs.Kernel{Name: kernel.Name(), BFloat16: kernel.HasBFloat16()},
	}
}
