package cmd

import (
	"github.com/ctrltext/ctrltext/baselines/rule"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics"
	"github.com/ctrltext/ctrltext/nn/kernel"
	"github.com/ctrltext/ctrltext/runs"
)

// Builtin returns the program with its own systems and metrics.
func Builtin() App {
	return App{
		Methods: []experiments.Method{
			rule.Method,
		},
		Metrics: []experiments.Metric{
			metrics.StyleBLEU,
			metrics.StyleBLEUReleased,
			metrics.Verbatim,
			metrics.Perplexity,
		},
		Kernel: runs.Kernel{Name: kernel.Name(), BFloat16: kernel.HasBFloat16()},
	}
}
