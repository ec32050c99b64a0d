package datasets

import (
	"cmp"
	"context"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/format"
)

// A release is a dataset in the authors' parallel files, pinned at one commit.
type release struct {
	root string
	pin  func(path string) download.File
	// wholeSentences, if not 0, says that the training sentences are cut off after
	// that many lines, and that the training references are not to be read.
	wholeSentences int
	published      corpus.Published
}

// loader reads the release, and passes its training split through repair.
func (r *release) loader(repair repairer) loader {
	return func(ctx context.Context, info corpus.Info, f *download.Fetcher) (*corpus.Dataset, error) {
		var count int // of the training instances, from their first file
		splits, err := format.ReadParallel(func(name string) ([]corpus.Sentence, error) {
			cut := r.wholeSentences > 0 && strings.HasPrefix(name, "train/y_")
			if cut && strings.Contains(name, "y_ref") {
				return make([]corpus.Sentence, count), nil
			}
			data, err := f.Read(ctx, r.pin(r.root+name))
			lines := format.ParseLines(string(data))
			if count = cmp.Or(count, len(lines)); cut && err == nil {
				clear(lines[r.wholeSentences:])
				lines = append(lines, make([]corpus.Sentence, count-len(lines))...)
			}
			return lines, err
		}, func(name string) string { return name })
		if err != nil {
			return nil, err
		}
		train, repairs := repair(splits[0])
		d := corpus.New(info, train, splits[1], splits[2])
		d.Repairs, d.Published = repairs, &r.published
		return d, nil
	}
}

var nbaRelease = release{
	root:           "ha-lins/DTG-SI-data/f4393039250dd9d9fd578598a659bb563f1c1549/",
	pin:            download.Pinned,
	wholeSentences: 31_312,
	published: corpus.Published{
		Splits: []corpus.SplitStats{
			splitStats("train", 31_444, 7_880_000, 25.07, 34, 4.32),
			splitStats("dev", 6_765, 1_690_000, 25.10, 34, 4.31),
			splitStats("test", 6_930, 1_750_000, 25.32, 34, 4.35),
		},
		Note: "The paper's token counts are rounded, and are ten times its instances × sentence length.",
	},
}

var restaurantRelease = release{
	pin:  download.Pinned,
	root: "ha-lins/DTG-SI-data/bca30cec277af0e047c7a1706dcd045de1727726/e2e_data/",
	published: corpus.Published{
		Splits: []corpus.SplitStats{
			splitStats("train", 29_486, 540_000, 18.36, 8, 5.38),
			splitStats("dev", 6_299, 120_000, 18.34, 8, 5.38),
			splitStats("test", 6_273, 120_000, 18.35, 8, 5.35),
		},
		Note: "The paper's token counts are rounded, and it counts one instance fewer in each split than the files hold.",
	},
}
