package editor

import (
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
)

// A search reads its whole draft after each edit. So that time grows no faster than the input, one
// that is longer than this is edited in parts.
const mostTuples, mostTokens = 32, 128

// split deals a long record out over the pieces of a long reference, in order. It keeps an entity's
// tuples together where they fit, and else repeats its name. No part is without tuples.
func split(in corpus.Input) (parts []corpus.Input) {
	if len(in.Record) <= mostTuples && len(in.Reference) <= mostTokens {
		return []corpus.Input{in}
	}
	pieces := piecesOf(in.Reference)
	room := min(max((len(in.Record)+len(pieces)-1)/len(pieces), mostTuples/4), mostTuples)
	for _, group := range groupsOf(in.Record) {
		if last := len(parts) - 1; last < 0 || len(parts[last].Record)+len(group) > room {
			parts = append(parts, corpus.Input{Reference: pieces[len(parts)%len(pieces)]})
		}
		parts[len(parts)-1].Record = append(parts[len(parts)-1].Record, group...)
	}
	return parts
}

// piecesOf returns the sentences of a reference, at least one, and cuts any that are too long.
func piecesOf(reference corpus.Sentence) (pieces []corpus.Sentence) {
	start := 0
	for at, word := range reference {
		if endsSentence(word) || at+1-start == mostTokens {
			pieces, start = append(pieces, reference[start:at+1]), at+1
		}
	}
	if start < len(reference) || pieces == nil {
		pieces = append(pieces, reference[start:])
	}
	return pieces
}

func groupsOf(x corpus.Record) (groups []corpus.Record) {
	var entities []string
	names, others, seen := map[string]corpus.Record{}, map[string]corpus.Record{}, map[corpus.Tuple]bool{}
	for _, t := range x {
		if names[t.Entity] == nil && others[t.Entity] == nil {
			entities = append(entities, t.Entity)
		}
		switch {
		case seen[t]:
		case isName(t) && names[t.Entity] == nil:
			names[t.Entity] = corpus.Record{t}
		default:
			others[t.Entity] = append(others[t.Entity], t)
		}
		seen[t] = true
	}
	for _, entity := range entities {
		if others[entity] == nil {
			groups = append(groups, names[entity])
		}
		for some := range slices.Chunk(others[entity], mostTuples-1) {
			groups = append(groups, slices.Concat(names[entity], some))
		}
	}
	return groups
}
