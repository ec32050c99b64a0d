// Package datasets loads the built-in datasets, users' folders and plugins' data, and
// measures them.
package datasets

import (
	"context"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/internal/retrieve"
	"github.com/ctrltext/ctrltext/corpus/internal/sample"
)

// A Source is a dataset that specs can name, before it is loaded.
type Source struct {
	corpus.Info
	// Load wraps download.ErrUnavailable if files cannot be had.
	Load func(ctx context.Context, f *download.Fetcher) (*corpus.Dataset, error)
}

type loader func(ctx context.Context, info corpus.Info, f *download.Fetcher) (*corpus.Dataset, error)

func source(info corpus.Info, load loader) Source {
	return Source{info, func(ctx context.Context, f *download.Fetcher) (*corpus.Dataset, error) { return load(ctx, info, f) }}
}

// Builtin returns the program's own datasets. Generated ones do not use the fetcher.
func Builtin() []Source {
	const (
		rotowire = "RotoWire (Wiseman et al., 2017), as prepared by the paper's authors"
		e2e      = "E2E (Novikova et al., 2017; Dušek et al., 2019), as prepared by the paper's authors"
		informal = "Jain et al. (2019); with WordNet 3.0, the CMU dictionary and English text from NLTK and WikiText-2"
		simple   = "Wikipedia sentences and their simplifications (Xu et al., 2016), as prepared by Nisioi et al. (2017)"
		invented = "generated from templates; all names and facts are fictional"
	)
	basketball := corpus.Info{
		Task: corpus.Describe, Labels: basketballLabels, ReleasedMask: corpus.Sentence{"<", "U", "N", "K", ">"},
		Metrics: []string{"precision", "recall", "style_bleu", "style_bleu_released", "verbatim", "perplexity"},
	}
	dining := corpus.Info{Task: corpus.Describe, Labels: restaurantLabels, Metrics: corpus.Describe.Metrics()}
	formal := corpus.Info{
		Task: corpus.Rewrite, Controls: []corpus.Control{"default", "mid", "high"}, HasLanguage: true, Unanswered: true,
		Goals:   map[corpus.Control]string{"": "more formal", "default": "just as formal as it is", "mid": "somewhat more formal", "high": "much more formal"},
		Metrics: []string{"readability", "relatedness", "lm_score", "control_agreement", "flesch_kincaid", "heldout_perplexity", "input_bleu"},
	}
	answered := formal
	answered.Unanswered, answered.Metrics = false, slices.Concat([]string{"bleu"}, formal.Metrics)
	named := func(name, title, credit string, info corpus.Info, load loader) Source {
		info.Name, info.Title, info.Credit, info.Generated = name, title, credit, credit == invented
		if !info.Generated {
			info.Metrics = info.Task.Judged(info.Metrics...)
		}
		return source(info, load)
	}
	return []Source{
		named("nba", "NBA Reports", rotowire, basketball, nbaRelease.loader(rebuildReferences)),
		named("restaurant", "Restaurant Reviews", e2e, dining, restaurantRelease.loader(closeLeak)),
		named("restaurant-leaky", "Restaurant Reviews as released (leaks test answers)", e2e, dining, restaurantRelease.loader(asReleased)),
		named("formalization", "Informal Sentences", informal, formal, inEnglish(formalizationFiles, formalization)),
		named("simplification", "Reversed Simplification", simple, answered, inEnglish(simplificationFiles, simplification)),
		named("sample-basketball", "Basketball (generated data)", invented, basketball, generator{1, sample.Basketball, retrieve.AddOrDelete}.load),
		named("sample-restaurant", "Restaurants (generated data)", invented, dining, generator{2, sample.Restaurant, retrieve.AddAndDelete}.load),
		named("sample-formalization", "Informal Sentences (generated data)", invented, formal, sampleRewriting),
		named("sample-simplification", "Reversed Simplification (generated data)", invented, answered, sampleRewriting),
	}
}
