// Package grounded scores whether an output says nothing against or beyond what it was given, by a
// pretrained model of natural language inference.
package grounded

import (
	"context"
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/internal/rater"
	"github.com/ctrltext/ctrltext/metrics/internal/scorer"
	"github.com/ctrltext/ctrltext/models/pretrained"
)

// NLI is the usual model.
var NLI = pretrained.Source{
	Name: "cross-encoder/nli-MiniLM2-L6-H768", Revision: "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
	Hash: "20717a3fa82cc00c078dba80d455c022e651016a2a7ca1375fecd31822b33f9c",
}

// On returns the metric, for a classifier that has the labels entailment and neutral.
func On(source pretrained.Source) experiments.Metric {
	m := experiments.Metric{
		Name: "grounded", Version: 1, General: true, Accelerated: true, Sample: rater.Sample,
		Scores: []experiments.Score{{
			Name: "grounded", Title: "Grounded", Aspect: experiments.Content, Value: scorer.Mean,
			Summary: "How sure a pretrained model is, from 0 to 100, that the output says nothing against or beyond its input. Leaving facts out costs nothing.",
		}},
	}
	m.Prepare = func(ctx context.Context, data *corpus.Dataset, res experiments.Resources) (experiments.Scorer, error) {
		files, model, err := rater.Load(ctx, source, 0)
		if err != nil {
			return nil, err
		}
		entailed, neutral := slices.Index(model.Labels, "entailment"), slices.Index(model.Labels, "neutral")
		if min(entailed, neutral) < 0 {
			return nil, fmt.Errorf("%s has the labels %q, and needs entailment and neutral", source.Name, model.Labels)
		}
		wire := func(pass *pretrained.Pass) rater.Network { return network(pass, entailed, neutral) }
		s := &rater.Scorer{Rater: rater.New(m, res.Device, "nli", files, model, wire), Ask: rater.AgainstInput, Threads: res.Threads}
		if data.Task == corpus.Describe {
			words := newWording(data)
			s.Settings = fmt.Sprintf("|labels:%.8s", corpus.HashOf(fmt.Sprint(data.Labels)))
			s.Ask = func(in corpus.Instance, output string) rater.Question {
				return rater.Question{Output: output, Source: premise(text.Record(data.Labels.On(in.Record)), output), Excuse: words.excuse(in.Input, output)}
			}
		}
		return s.Compare(ctx, rater.ASSETMeaning)
	}
	return m
}

// network counts an output that neither follows from its source nor contradicts it as far as it is excused.
func network(pass *pretrained.Pass, entailed, neutral int) rater.Network {
	logits := pass.Logits()
	return func(batch []rater.Question) (ratings []float32, _ error) {
		pairs := make([]pretrained.Encoding, len(batch))
		for i, q := range batch {
			pairs[i] = pass.Model.EncodePair(q.Source, q.Output)
		}
		if err := pass.Run(pairs...); err != nil {
			return nil, err
		}
		all := pass.Read(logits)
		for i, q := range batch {
			p := rater.Shares(all.Row(i))
			ratings = append(ratings, float32(100*(p[entailed]+q.Excuse*p[neutral])))
		}
		return ratings, nil
	}
}
