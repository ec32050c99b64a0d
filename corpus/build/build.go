// Package build makes a dataset from a table or from RotoWire's games, as the
// paper's section 5 and appendix A do.
package build

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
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

// A Result is the splits of a new dataset, and how they came about.
type Result struct {
	Train, Dev, Test []corpus.Instance
	Source           string // what the file was read as
	Dropped          int    // sentences that state nothing from their table, or are too long
	TypeDifference   int
}

// A source is what a file holds: pairs (x, y) with no references yet.
type source struct {
	kind            string
	pairs           []corpus.Instance
	dropped         int
	usualDifference int
}

// File builds a dataset from RotoWire's games if the path ends in .json, and
// otherwise from a table. The same file and options give the same result.
func File(ctx context.Context, path string, o Options) (*Result, error) {
	if o.DevPercent < 1 || o.TestPercent < 1 || o.DevPercent+o.TestPercent > 99 {
		return nil, fmt.Errorf("dev is %d%% and test %d%%, but each of the three splits needs 1%% or more", o.DevPercent, o.TestPercent)
	}
	f, err := format.ReadFile(path, maxBytes)
	if err != nil {
		return nil, err
	}
	read := readTable
	if strings.EqualFold(filepath.Ext(path), ".json") {
		read = readGames
	}
	src, err := read(ctx, f, o)
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(o.Seed, 0))
	r := &Result{Source: src.kind, Dropped: src.dropped, TypeDifference: o.TypeDifference}
	if r.Train, r.Dev, r.Test, err = split(random, src.pairs, o); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if o.TypeDifference == Usual {
		r.TypeDifference = src.usualDifference
	}
	for ; ; r.TypeDifference-- {
		// A stream of its own, so that a difference gives the same result however it is reached.
		err := retrieve.References(ctx, rand.New(rand.NewPCG(o.Seed, 1)), r.TypeDifference, r.Train, r.Train, r.Dev, r.Test)
		switch {
		case err == nil:
			return r, nil
		case !errors.Is(err, retrieve.ErrNoReference):
			return nil, err
		case r.TypeDifference == 0:
			return nil, fmt.Errorf("%s: %w; a reference needs another record and another sentence", path, err)
		case o.TypeDifference != Usual:
			return nil, fmt.Errorf("%s: %w; lower --type-difference", path, err)
		}
	}
}
