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
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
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

// loadFor loads a spec's datasets, and fetches a language only for what needs it.
func loadFor(ctx context.Context, stderr io.Writer, s *spec.Spec) ([]*corpus.Dataset, error) {
	loaded, err := load(ctx, stderr, s.Datasets, s.Vectors)
	if err != nil {
		return nil, err
	}
	for i, data := range loaded {
		loaded[i] = data.Sampled(s.TestSample)
		for _, c := range s.Columns {
			if err == nil {
				err = supply(ctx, data, c.Metric.Needs)
			}
		}
		for _, e := range s.Systems {
			if err == nil && e.RunsOn(data.Name) {
				err = supply(ctx, data, e.Method.Needs)
			}
		}
	}
	return loaded, err
}

// supply fetches what a method or a metric needs, and a user's dataset comes without.
func supply(ctx context.Context, data *corpus.Dataset, needs experiments.Needs) error {
	if !needs.Language || data.Language == nil || data.Language.Fetch == nil {
		return nil
	}
	if err := data.Language.Fetch(ctx); err != nil {
		return fmt.Errorf("general text and a lexicon for %s: %w", data.Name, err)
	}
	return nil
}
