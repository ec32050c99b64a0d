package cli

import (
	"context"
	"fmt"
	"io"

	"golang.org/x/sync/errgroup"

	"github.com/ctrltext/ctrltext/cmd/internal/progress"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/corpus/download"
)

// loadDatasets loads the datasets that a command line names: the catalog's, or folders.
func (a Program) loadDatasets(ctx context.Context, stderr io.Writer, names ...string) (_ []*corpus.Dataset, err error) {
	sources := make([]datasets.Source, len(names))
	for i, name := range names {
		if sources[i], err = a.Dataset(name, "."); err != nil {
			return nil, err
		}
	}
	return load(ctx, stderr, sources, nil)
}

// load loads datasets side by side, and shows their downloads. The vectors may be nil.
func load(ctx context.Context, stderr io.Writer, sources []datasets.Source, vectors *corpus.WordVectors) ([]*corpus.Dataset, error) {
	fetcher, err := download.NewFetcher()
	if err != nil {
		return nil, err
	}
	display := progress.New(stderr)
	defer display.Close()
	fetcher.Progress, fetcher.Retrying = display.Downloaded, display.Retrying
	loaded := make([]*corpus.Dataset, len(sources))
	group, ctx := errgroup.WithContext(ctx)
	for i, source := range sources {
		group.Go(func() error {
			data, err := source.Load(ctx, fetcher)
			if err != nil {
				return fmt.Errorf("dataset %s: %w", source.Name, err)
			}
			loaded[i] = data.WithVectors(vectors)
			return nil
		})
	}
	return loaded, group.Wait()
}
