package rater

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/judge"
	"github.com/ctrltext/ctrltext/metrics/statistics"
)

// Sample is how many test instances the costly judges read.
const Sample = 250

// A Scorer asks a rater about outputs.
type Scorer struct {
	*Rater
	Ask     func(in corpus.Instance, output string) Question
	Threads func() int
	// Settings ends the signature, with whatever else decides the questions.
	Settings string

	checks []experiments.Check
}

// AgainstInput holds a rewriting to its input.
func AgainstInput(in corpus.Instance, output string) Question {
	return Question{Output: output, Source: in.ReferenceText}
}

// ReadsText implements experiments.TextScorer.
func (*Scorer) ReadsText() bool { return true }

// Signature implements experiments.Scorer.
func (s *Scorer) Signature() string { return s.signature + s.Settings }

// Audit implements experiments.Audited.
func (s *Scorer) Audit() []experiments.Check { return s.checks }

// Score gives the worst mark, unread, to an output that has no word or is overlong.
func (s *Scorer) Score(ctx context.Context, instances []corpus.Instance, outputs []corpus.Sentence) ([]experiments.Verdict, error) {
	var questions []Question
	var read []int
	verdicts := make([]experiments.Verdict, len(outputs))
	for i, output := range outputs {
		if verdicts[i].Stats = []float64{0, 1}; slices.ContainsFunc(output, corpus.IsWord) && !judge.Overlong(output) {
			questions, read = append(questions, s.Ask(instances[i], output.String())), append(read, i)
		}
	}
	ratings, err := s.Rate(ctx, questions, s.Threads)
	for i, rating := range ratings {
		verdicts[read[i]].Stats[0] = rating
	}
	return verdicts, err
}

// Compare measures the agreement with people on each of the sets that can be had.
func (s *Scorer) Compare(ctx context.Context, sets ...RatedSet) (*Scorer, error) {
	for _, set := range sets {
		questions, theirs, err := set.Read(ctx)
		if errors.Is(err, download.ErrUnavailable) {
			continue
		}
		ours, failure := s.Rate(ctx, questions, s.Threads)
		if err = cmp.Or(err, failure); err != nil {
			return nil, err
		}
		s.checks = append(s.checks, experiments.Check{Name: "rank correlation (× 100) with " + set.Name, Value: 100 * statistics.Spearman(ours, theirs)})
	}
	return s, nil
}
