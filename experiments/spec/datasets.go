package spec

import (
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/corpus/datasets"
)

// dataset finds one of the catalog's datasets, or reads a folder.
func (l *loader) dataset(n node) (datasets.Source, error) {
	if _, err := n.label(); err != nil {
		return datasets.Source{}, err
	}
	return named(func(name string) (datasets.Source, error) { return l.catalog.Dataset(name, n.dir) })(n)
}

// setDatasets replaces the spec's datasets.
func (l *loader) setDatasets(list node) error {
	s := &l.spec
	s.Datasets = nil
	_, err := distinct(list, func(n node) (datasets.Source, error) {
		source, err := l.dataset(n)
		if err == nil && s.lists(source.Name) {
			err = n.errorf("two datasets are named %q; a local one takes the name of its folder", source.Name)
		}
		s.Datasets = append(s.Datasets, source)
		return source, err
	})
	return err
}

func (s *Spec) lists(dataset string) bool {
	return slices.ContainsFunc(s.Datasets, func(d datasets.Source) bool { return d.Name == dataset })
}

// datasetName reads a key that refers to one of the spec's datasets, where a folder
// also goes by the name of its table.
func (l *loader) datasetName(n node) (string, error) {
	if l.spec.lists(n.text) {
		return n.text, nil
	}
	source, err := l.dataset(n)
	return source.Name, err
}

// checkPairs refuses a system or a score that does not suit a dataset.
func (l *loader) checkPairs() error {
	s := &l.spec
	for _, data := range s.Datasets {
		for _, c := range s.Columns {
			if err := c.Check(data.Info); err != nil {
				return l.metrics.errorf("%w", err)
			}
		}
		for _, e := range s.Systems {
			if !e.RunsOn(data.Name) {
				continue
			}
			if err := e.Method.Needs.Check(data.Info); err != nil {
				return fmt.Errorf(`%s: %s %w; give the system "datasets" that suit it`, e.at, e.Method.Name, err)
			}
			if err := data.CheckAsking(e.Control); err != nil {
				return fmt.Errorf("%s: system %s: %w", e.at, e.Family, err)
			}
		}
	}
	return nil
}

// readTestSample returns 0 for the whole split.
func readTestSample(n node) (size int, err error) {
	if n.String() != "all" && (n.decode(&size) != nil || size < 1) {
		return 0, n.errorf("expected a number of test instances, such as 200, or all")
	}
	return size, nil
}
