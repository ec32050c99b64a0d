package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/reports"
)

// A reading is what one metric found in an output. Its tokens are nil if they are as the output was written.
type reading struct {
	tokens   corpus.Sentence
	findings []experiments.Finding
}

func paintReference(in corpus.Instance, shown string) passage {
	p, values := newPassage(shown), in.ReferenceRecord.Values()
	for i, t := range p.tokensOf(in.Reference) {
		if t >= 0 && slices.Contains(values, in.Reference[t]) {
			p.paints[i] = old
		}
	}
	return p
}

// paintOutput returns the findings that count. A metric has no say on a fact or a word that an
// earlier one has ruled on, so that the judge, which comes first, overrules a mere match of words.
func (p passage) paintOutput(in corpus.Instance, reference passage, written corpus.Sentence, readings []reading) (counted []experiments.Finding) {
	if len(readings) > 0 {
		readings = append(readings, staleNames(in, readings[0].or(written)))
	}
	found, located := make([]paint, len(p.words)), true
	for _, r := range readings {
		tokens, earlier := r.or(written), counted
		paints := make([]paint, len(tokens))
		for _, f := range r.findings {
			if slices.ContainsFunc(earlier, func(e experiments.Finding) bool {
				return e.Tuple.Type == f.Tuple.Type && e.Tuple.Value == f.Tuple.Value
			}) {
				continue
			}
			places := r.placesOf(f, tokens)
			counted, located = append(counted, f), located && (f.Kind != experiments.Stale || len(places) > 0)
			for _, t := range places {
				if paints[t] == "" || f.Kind != experiments.Stated { // A number may be right for one player and wrong for another.
					paints[t] = paint(f.Kind)
				}
			}
		}
		for i, t := range p.tokensOf(tokens) {
			if t >= 0 {
				found[i] = cmp.Or(found[i], paints[t])
			}
		}
	}
	if located { // Otherwise the stale words would pass for style.
		p.compare(reference, kept, "")
	}
	for i, with := range found {
		p.paints[i] = cmp.Or(with, p.paints[i])
	}
	return counted
}

func (r reading) or(written corpus.Sentence) corpus.Sentence {
	if r.tokens == nil {
		return written
	}
	return r.tokens
}

// placesOf falls back on where the value stands, for a metric or a log that has no places,
// unless that value has findings of two kinds.
func (r reading) placesOf(f experiments.Finding, tokens corpus.Sentence) []int {
	switch {
	case f.Kind == experiments.Missing:
		return nil
	case f.Places != nil:
		return reports.Filter(f.Places, func(t int) bool { return t >= 0 && t < len(tokens) })
	case slices.ContainsFunc(r.findings, func(other experiments.Finding) bool {
		return other.Tuple.Value == f.Tuple.Value && other.Kind != f.Kind && other.Kind != experiments.Missing
	}):
		return nil
	}
	return tokens.Places(f.Tuple.Value)
}

// staleNames finds the names of x′ that an output keeps, which a judge of numbers does not look for.
// A part of one of x's values, such as a surname, may be right.
func staleNames(in corpus.Instance, tokens corpus.Sentence) reading {
	r := reading{tokens: tokens}
	for _, t := range in.ReferenceRecord {
		isOwn := func(value string) bool {
			return strings.Contains("_"+value+"_", "_"+t.Value+"_") || strings.Contains("_"+t.Value+"_", "_"+value+"_")
		}
		if t.Value == t.Entity && slices.Contains(tokens, t.Value) && !slices.ContainsFunc(in.Record.Values(), isOwn) {
			r.findings = append(r.findings, experiments.Finding{Kind: experiments.Stale, Tuple: t})
		}
	}
	return r
}
