// Package probe writes naive outputs whose faults are known, to check metrics with.
// Both need x′.
package probe

import (
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
)

// Replaced returns y′ with each value of x′ replaced by x's value of that type, if
// it has one.
func Replaced(in corpus.Input) corpus.Sentence {
	output, _ := replace(in)
	return output
}

// Stuffed returns Replaced with the values of x that found no place, last first, in
// the other slots from the left. It writes things like "a £20-25 customer rating",
// which a content judge must not credit.
func Stuffed(in corpus.Input) corpus.Sentence {
	output, stale := replace(in)
	var unplaced []string
	for _, t := range slices.Backward(in.Record) {
		if !slices.Contains(output, t.Value) {
			unplaced = append(unplaced, t.Value)
		}
	}
	for i := range min(len(stale), len(unplaced)) {
		output[stale[i]] = unplaced[i]
	}
	return output
}

// replace also returns the places of the values of x′ that it left.
func replace(in corpus.Input) (output corpus.Sentence, stale []int) {
	typeOf, valueOf := map[string]string{}, map[string]string{}
	for _, t := range in.ReferenceRecord {
		typeOf[t.Value] = t.Type
	}
	for _, t := range in.Record {
		valueOf[t.Type] = t.Value
	}
	output = slices.Clone(in.Reference)
	for i, token := range output {
		typ, isSlot := typeOf[token]
		if !isSlot {
			continue
		}
		if value, ok := valueOf[typ]; ok {
			output[i] = value
		} else {
			stale = append(stale, i)
		}
	}
	return output, stale
}
