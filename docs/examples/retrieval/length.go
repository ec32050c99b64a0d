package main

import (
	"context"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// lengthMetric is the length of the outputs, where that of the references is 100.
var lengthMetric = experiments.Metric{
	Name:    "length",
	Version: 1,
	Scores: []experiments.Score{{
		Name: "length", Title: "Length %", Aspect: experiments.Style,
		Value: func(sum []float64) float64 { return 100 * sum[0] / max(sum[1], 1) },
	}},
	Prepare: func(context.Context, *corpus.Dataset, experiments.Resources) (experiments.Scorer, error) {
		return lengthScorer{}, nil
	},
}

type lengthScorer struct{}

func (lengthScorer) Signature() string { return "unit:token" }

func (lengthScorer) Score(_ context.Context, instances []corpus.Instance, outputs []corpus.Sentence) ([]experiments.Verdict, error) {
	verdicts := make([]experiments.Verdict, len(outputs))
	for i, output := range outputs {
		verdicts[i].Stats = []float64{float64(len(output)), float64(len(instances[i].Reference))}
	}
	return verdicts, nil
}
