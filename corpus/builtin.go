package corpus

import (
	"context"
	"fmt"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/internal/sample"
)

// A builtin is a dataset that specs can name.
type builtin struct {
	Info
	load loader
}

type loader func(ctx context.Context, info Info, f *download.Fetcher) (*Dataset, error)

// builtins makes a new list for each caller, who may then change it.
func builtins() []builtin {
	const (
		rotowire = "RotoWire (Wiseman et al., 2017), as prepared by the paper's authors"
		e2e      = "E2E (Novikova et al., 2017; Dušek et al., 2019), as prepared by the paper's authors"
		informal = "Jain et al. (2019); with WordNet 3.0, the CMU dictionary and English text from NLTK and WikiText-2"
		simple   = "Wikipedia sentences and their simplifications (Xu et al., 2016), as prepared by Nisioi et al. (2017)"
		invented = "generated from templates; all names and facts are fictional"
	)
	basketball := []string{"precision", "recall", "style_bleu", "style_bleu_released", "verbatim", "perplexity"}
	dining := classifiedMetrics()
	formal := []string{"readability", "relatedness", "lm_score", "control_agreement", "flesch_kincaid", "heldout_perplexity", "input_bleu"}
	answered := append([]string{"bleu"}, formal...)
	spelledOut := Sentence{"<", "U", "N", "K", ">"}
	return []builtin{
		{
			Info{Name: "nba", Title: "NBA Reports", Credit: rotowire, Metrics: basketball, ReleasedMask: spelledOut},
			nbaRelease.loader(rebuildReferences),
		},
		{
			Info{Name: "restaurant", Title: "Restaurant Reviews", Credit: e2e, Metrics: dining},
			restaurantRelease.loader(closeLeak),
		},
		{
			Info{Name: "restaurant-leaky", Title: "Restaurant Reviews as released (leaks test answers)", Credit: e2e, Metrics: dining},
			restaurantRelease.loader(asReleased),
		},
		{
			Info{Name: "formalization", Title: "Informal Sentences", Credit: informal, Unanswered: true, Metrics: formal},
			inEnglish(formalizationFiles, formalization),
		},
		{
			Info{Name: "simplification", Title: "Reversed Simplification", Credit: simple, Metrics: answered},
			inEnglish(simplificationFiles, simplification),
		},
		{
			Info{Name: "sample-basketball", Title: "Basketball (generated data)", Credit: invented, Generated: true, Metrics: basketball, ReleasedMask: spelledOut},
			generator{seed: 1, invent: sample.Basketball, differ: addOrDelete}.load,
		},
		{
			Info{Name: "sample-restaurant", Title: "Restaurants (generated data)", Credit: invented, Generated: true, Metrics: dining},
			generator{seed: 2, invent: sample.Restaurant, differ: addAndDelete}.load,
		},
		{
			Info{Name: "sample-formalization", Title: "Informal Sentences (generated data)", Credit: invented, Generated: true, Unanswered: true, Metrics: formal},
			sampleRewriting,
		},
		{
			Info{Name: "sample-simplification", Title: "Reversed Simplification (generated data)", Credit: invented, Generated: true, Metrics: answered},
			sampleRewriting,
		},
	}
}

// Builtin describes the datasets that Load knows.
func Builtin() []Info {
	var infos []Info
	for _, b := range builtins() {
		infos = append(infos, b.Info)
	}
	return infos
}

// Describe returns the description of a built-in dataset.
func Describe(name string) (Info, error) {
	b, err := findBuiltin(name)
	return b.Info, err
}

// Load returns a built-in dataset. If its files cannot be had, the error wraps
// download.ErrUnavailable. Generated datasets do not use the fetcher.
func Load(ctx context.Context, name string, f *download.Fetcher) (*Dataset, error) {
	b, err := findBuiltin(name)
	if err != nil {
		return nil, err
	}
	d, err := b.load(ctx, b.Info, f)
	if err != nil {
		return nil, fmt.Errorf("dataset %s: %w", name, err)
	}
	return d, nil
}

func findBuiltin(name string) (builtin, error) {
	var names []string
	for _, b := range builtins() {
		if b.Name == name {
			return b, nil
		}
		names = append(names, b.Name)
	}
	return builtin{}, fmt.Errorf("unknown dataset %q; the built-in ones are %s", name, strings.Join(names, ", "))
}
