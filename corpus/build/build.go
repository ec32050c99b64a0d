// Package build makes a dataset from a table or from RotoWire's games, as the
// paper's section 5 and appendix A do.
package build

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/corpus/internal/retrieve"
)

// The limits of one source file.
const (
	maxBytes = 1 << 30
	maxPairs = format.MaxLines
)

var errTooManyPairs = fmt.Errorf("the file is over the limit of %d sentences", maxPairs)

// Usual asks for the paper's type difference, or the most below it that the data allows.
const Usual = -1

// Options are the choices in building a dataset.
type Options struct {
	// TextColumn and EntityColumn name columns of a table. If empty, usual names are tried.
	TextColumn, EntityColumn string
	// SkipColumns names columns that are not fields of the record.
	SkipColumns []string
	// TypeDifference is the least number of tuples of x and x′ together that have no
	// partner of their type, or Usual.
	TypeDifference int
	// DevPercent and TestPercent are the shares of the instances to hold out.
	DevPercent, TestPercent int
	Seed                    uint64
}

// A Result is a new dataset, and how it came about.
type Result struct {
	format.Folder
	Stats          datasets.Stats
	Source         string // what the file was read as
	Dropped        int    // sentences that state nothing from their table, or are too long
	TypeDifference int
}

// A source is what some files hold: for each of them, instances with no references yet.
type source struct {
	kind            string
	task            corpus.Task
	files           [][]corpus.Instance
	dropped         int
	usualDifference int
}

// Files builds a dataset from one file, which it splits, or from those of its three splits.
// They hold RotoWire's games if they end in .json, and otherwise tables. The same files and
// options give the same result.
func Files(ctx context.Context, o Options, paths ...string) (*Result, error) {
	if len(paths) == 1 && (o.DevPercent < 1 || o.TestPercent < 1 || o.DevPercent+o.TestPercent > 99) {
		return nil, fmt.Errorf("dev is %d%% and test %d%%, but each of the three splits needs 1%% or more", o.DevPercent, o.TestPercent)
	}
	src, err := read(ctx, paths, o)
	if err != nil {
		return nil, err
	}
	r, err := src.build(ctx, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", paths[0], err)
	}
	return r, nil
}

func read(ctx context.Context, paths []string, o Options) (src source, err error) {
	files := make([]format.File, len(paths))
	for i, path := range paths {
		if files[i], err = format.ReadFile(path, maxBytes); err != nil {
			return src, err
		}
	}
	readAll := readTables
	if strings.EqualFold(filepath.Ext(paths[0]), ".json") {
		readAll = readGames
	}
	src, err = readAll(ctx, files, o)
	if i := slices.IndexFunc(src.files, func(f []corpus.Instance) bool { return len(f) == 0 }); err == nil && i >= 0 && len(paths) > 1 {
		err = files[i].ErrorOn(1, errors.New("the file has no sentences, but each split needs one"))
	}
	return src, err
}

func (src source) build(ctx context.Context, o Options) (r *Result, err error) {
	r = &Result{Folder: format.Folder{Task: src.task}, Source: src.kind, Dropped: src.dropped}
	if len(src.files) > 1 {
		copy(r.Splits[:], src.files)
	} else if r.Splits, err = split(rand.New(rand.NewPCG(o.Seed, 0)), src.task, src.files[0], o); err != nil {
		return nil, err
	}
	for s := range r.Splits {
		// The describing systems learn from pairs, and a file that we split holds nothing else.
		if src.task == corpus.Rewrite || s > 0 && len(src.files) > 1 {
			r.Splits[s] = gather(r.Splits[s])
		}
	}
	if src.task == corpus.Describe {
		if err := datasets.CheckValues(r.Splits[0]); err != nil {
			return nil, err
		}
		if err := r.retrieve(ctx, src.usualDifference, o); err != nil {
			return nil, err
		}
	}
	d, err := datasets.Of("", r.Folder)
	if err != nil {
		return nil, err
	}
	r.Stats = datasets.Measure(d)
	return r, nil
}

// retrieve gives each instance its reference.
func (r *Result) retrieve(ctx context.Context, usual int, o Options) error {
	if r.TypeDifference = o.TypeDifference; o.TypeDifference == Usual {
		r.TypeDifference = usual
	}
	for ; ; r.TypeDifference-- {
		// A stream of its own, so that a difference gives the same result however it is reached.
		switch err := retrieve.References(ctx, rand.New(rand.NewPCG(o.Seed, 1)), r.TypeDifference, r.Splits[0], r.Splits[:]...); {
		case !errors.Is(err, retrieve.ErrNoReference):
			return err
		case r.TypeDifference == 0:
			return fmt.Errorf("%w; a reference needs another record and another sentence", err)
		case o.TypeDifference != Usual:
			return fmt.Errorf("%w; lower --type-difference", err)
		}
	}
}
