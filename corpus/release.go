package corpus

import (
	"context"
	"fmt"

	"github.com/ctrltext/ctrltext/corpus/download"
)

// A release is a dataset in the authors' parallel files, pinned at one commit.
type release struct {
	root string
	pins map[string]pin // by path under root
	// wholeSentences, if not 0, says that the training sentences are cut off after
	// that many lines, and that the training references are not to be read.
	wholeSentences int
	published      Published
}

// A pin is the known content of one file.
type pin struct {
	size   int64
	sha256 string
}

// loader reads the release, and passes its training split through repair.
func (r *release) loader(repair repairer) loader {
	return func(ctx context.Context, info Info, f *download.Fetcher) (*Dataset, error) {
		train, err := r.readSplit(ctx, f, splitPatterns[0], r.wholeSentences)
		if err != nil {
			return nil, err
		}
		dev, err := r.readSplit(ctx, f, splitPatterns[1], 0)
		if err != nil {
			return nil, err
		}
		test, err := r.readSplit(ctx, f, splitPatterns[2], 0)
		if err != nil {
			return nil, err
		}
		train, repairs := repair(train)
		d := New(info, train, dev, test)
		d.repairs, d.published = repairs, &r.published
		return d, nil
	}
}

// readSplit reads the files whose paths the pattern gives. If whole is not 0, the
// instances have no y′, and only that many have a y.
func (r *release) readSplit(ctx context.Context, f *download.Fetcher, pattern string, whole int) ([]Instance, error) {
	var columns [len(columnNames)]column
	for i, stem := range columnNames {
		if whole > 0 && i == referenceColumn {
			continue
		}
		name := fmt.Sprintf(pattern, stem)
		data, err := f.Read(ctx, download.File{Path: r.root + name, Size: r.pins[name].size, SHA256: r.pins[name].sha256})
		if err != nil {
			return nil, err
		}
		columns[i] = parseColumn(name, string(data))
	}
	if whole > 0 {
		blank := make([]Sentence, len(columns[0].lines))
		columns[sentenceColumn].lines = append(columns[sentenceColumn].lines[:whole], blank[whole:]...)
		columns[referenceColumn].lines = blank
	}
	return zipInstances(columns)
}
