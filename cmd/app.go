// Package cmd is ctrltext's command line. A program with its own systems, metrics or
// datasets adds them to [Builtin] and calls [App.Main].
package cmd

import (
	"github.com/ctrltext/ctrltext/baselines"
	"github.com/ctrltext/ctrltext/cmd/internal/cli"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/metrics"
	"github.com/ctrltext/ctrltext/models/formal"
	"github.com/ctrltext/ctrltext/models/manipulation"
	"github.com/ctrltext/ctrltext/nn/kernel"
	"github.com/ctrltext/ctrltext/nn/kernel/cuda"
	"github.com/ctrltext/ctrltext/runs"
)

// An App is the program, with all that it can run.
type App struct {
	Methods []experiments.Method
	Metrics []experiments.Metric
	// Datasets are added to the built-in ones.
	Datasets []experiments.Dataset
}

// Builtin returns the program with its own systems and metrics.
func Builtin() App {
	papers := []experiments.Method{
		manipulation.LSTM, manipulation.Transformer,
		formal.Autoencoder, formal.WithPredictor, formal.NoPredictor, formal.OneShot,
	}
	return App{Methods: append(papers, baselines.All()...), Metrics: metrics.All()}
}

// Main runs the process's command line, and returns its exit status.
func (a App) Main() int {
	catalog := spec.Catalog{Methods: a.Methods, Metrics: a.Metrics, Datasets: datasets.Builtin()}
	for _, d := range a.Datasets {
		catalog.Datasets = append(catalog.Datasets, datasets.Supplied(d.Info, d.Load))
	}
	return cli.Program{Catalog: catalog, Kernel: runs.Kernel{Name: kernel.Name(), BFloat16: kernel.HasBFloat16()}, OpenGPU: cuda.Open}.Main()
}
