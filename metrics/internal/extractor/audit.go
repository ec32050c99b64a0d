package extractor

import (
	"context"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// audit reads the human sentences, then the same with their numbers in the wrong
// places. A judge that only matched numbers would score both alike.
func (x *extractor) audit(ctx context.Context, split []corpus.Instance) ([]experiments.Check, error) {
	pairs := make([]corpus.Instance, len(split)) // the cache is shared by datasets whose references differ
	human, moved := make([]corpus.Sentence, len(split)), make([]corpus.Sentence, len(split))
	for i, in := range split {
		pairs[i].Record, human[i], moved[i] = in.Record, in.Sentence, x.moveNumbers(in.Sentence)
	}
	onHuman, err := x.Score(ctx, pairs, human)
	if err != nil {
		return nil, err
	}
	onMoved, err := x.Score(ctx, pairs, moved)
	if err != nil {
		return nil, err
	}
	return []experiments.Check{
		{Name: "precision on human sentences", Value: precision(experiments.Sum(onHuman))},
		{Name: "recall on human sentences", Value: recall(experiments.Sum(onHuman))},
		{Name: "precision with their numbers moved", Value: precision(experiments.Sum(onMoved))},
	}, nil
}

// moveNumbers puts each number in the place of the next, and the last in the first's.
func (x *extractor) moveNumbers(s corpus.Sentence) corpus.Sentence {
	var places []int
	for place, token := range s {
		if x.isNumber(token) {
			places = append(places, place)
		}
	}
	moved := slices.Clone(s)
	for i, place := range places {
		moved[places[(i+1)%len(places)]] = s[place]
	}
	return moved
}
