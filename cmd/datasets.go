package cmd

import (
	"context"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/experiments"
)

// loadDatasets loads the datasets that a command line names: built-in ones, or folders.
func loadDatasets(ctx context.Context, progress io.Writer, names ...string) ([]*corpus.Dataset, error) {
	catalog, local := experiments.Catalog{Datasets: corpus.Builtin()}, map[string]*corpus.Dataset{}
	for _, name := range names {
		folder, err := catalog.Folder(name, ".")
		if folder != "" {
			local[name], err = corpus.LoadLocal(folder)
		}
		if err != nil {
			return nil, err
		}
	}
	return withBuiltin(ctx, progress, names, local)
}

// specDatasets loads a spec's datasets, in its order.
func specDatasets(ctx context.Context, progress io.Writer, spec *experiments.Spec) ([]*corpus.Dataset, error) {
	var names []string
	for _, info := range spec.Datasets {
		names = append(names, info.Name)
	}
	datasets, err := withBuiltin(ctx, progress, names, spec.Local)
	if err != nil {
		return nil, err
	}
	for i, data := range datasets {
		datasets[i] = data.WithVectors(spec.Vectors)
	}
	return datasets, nil
}

// loadBuiltin is a variable so that tests can follow the manual without the real data.
var loadBuiltin = corpus.Load

// withBuiltin returns a dataset for each name. It loads those that are not local
// side by side, and shows their downloads on progress.
func withBuiltin(ctx context.Context, progress io.Writer, names []string, local map[string]*corpus.Dataset) ([]*corpus.Dataset, error) {
	fetcher, err := download.NewFetcher()
	if err != nil {
		return nil, err
	}
	display := newDisplay(progress)
	defer display.close()
	fetcher.Progress = display.downloaded

	datasets := make([]*corpus.Dataset, len(names))
	group, ctx := errgroup.WithContext(ctx)
	for i, name := range names {
		if datasets[i] = local[name]; datasets[i] == nil {
			group.Go(func() (err error) {
				datasets[i], err = loadBuiltin(ctx, name, fetcher)
				return err
			})
		}
	}
	return datasets, group.Wait()
}
