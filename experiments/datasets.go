package experiments

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
)

// Folder says which folder a dataset's name means, relative to dir. It is "" for
// one of the catalog's own, which wins over a folder of the same name.
func (c Catalog) Folder(name, dir string) (string, error) {
	_, unknown := c.Dataset(name)
	if unknown == nil {
		return "", nil
	}
	path := Resolve(dir, name)
	if _, err := os.Stat(path); err != nil || name == "" {
		if filepath.Base(name) != name {
			return "", err
		}
		return "", fmt.Errorf("%w, or name a folder", unknown)
	}
	return path, nil
}

// dataset finds a built-in dataset, or reads a local one.
func (l *loader) dataset(n node) (corpus.Info, error) {
	name, err := n.label()
	if err != nil {
		return corpus.Info{}, err
	}
	folder, err := l.catalog.Folder(name, n.dir)
	if err != nil {
		return corpus.Info{}, n.errorf("%w", err)
	}
	if folder == "" {
		return l.catalog.Dataset(name)
	}
	if l.local[folder] == nil {
		if l.local[folder], err = corpus.LoadLocal(folder); err != nil {
			return corpus.Info{}, n.errorf("%w", err)
		}
	}
	return l.local[folder].Info, nil
}

// setDatasets replaces the spec's datasets.
func (l *loader) setDatasets(list node) error {
	s := &l.spec
	s.Datasets, s.Local = nil, map[string]*corpus.Dataset{}
	_, err := distinct(list, func(n node) (corpus.Info, error) {
		info, err := l.dataset(n)
		if err != nil {
			return info, err
		}
		if slices.ContainsFunc(s.Datasets, func(d corpus.Info) bool { return d.Name == info.Name }) {
			return info, n.errorf("two datasets are named %q; a local one takes the name of its folder", info.Name)
		}
		s.Datasets = append(s.Datasets, info)
		if data := l.local[Resolve(n.dir, n.text)]; data != nil {
			s.Local[info.Name] = data
		}
		return info, nil
	})
	return err
}

// listedDataset is dataset for the keys that refer to one of the spec's datasets,
// where a local one also goes by the name of its table.
func (l *loader) listedDataset(n node) (corpus.Info, error) {
	if data := l.spec.Local[n.text]; data != nil {
		return data.Info, nil
	}
	return l.dataset(n)
}
