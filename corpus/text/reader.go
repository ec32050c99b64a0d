package text

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ctrltext/ctrltext/corpus"
)

// A Reader turns what any system wrote into a dataset's tokens. It knows the values and the
// spellings of the training split. It is safe for concurrent use.
type Reader struct {
	Tokenizer
	// known has the tokens of the training sentences, and the values of their records.
	known    map[string]bool
	capitals func() capitals
}

// For returns the reader of a dataset.
func For(d *corpus.Dataset) Reader {
	train := d.Train
	if d.Task == corpus.Rewrite {
		train = nil // It has no values, and no score of its tokens heeds their case.
	}
	var values []string
	known := map[string]bool{}
	for _, in := range train {
		for _, t := range in.Record {
			if !known[t.Value] {
				known[t.Value], values = true, append(values, t.Value)
			}
		}
	}
	for _, in := range train {
		for _, token := range in.Sentence {
			known[token] = true
		}
	}
	tokenizer := Tokenizer{Convention: ConventionOf(d.Task, train)}.With(values...)
	return Reader{tokenizer, known, sync.OnceValue(func() capitals { return learnCapitals(train) })}
}

// Read returns the tokens of a system's answer to an instance, which is given split at its spaces.
// Reading them again changes nothing.
func (r Reader) Read(in corpus.Instance, written corpus.Sentence) corpus.Sentence {
	// A strange token, such as J.R.é, may come apart once it stands alone.
	isStrange := func(token string) bool {
		return len(token) > 1 && !r.known[token] && strings.ContainsFunc(token, notAlphanumeric)
	}
	const mostPasses = 8
	tokens := r.pass(in, written)
	for i := 1; i < mostPasses && slices.ContainsFunc(tokens, isStrange) && !slices.Equal(tokens, written); i++ {
		written, tokens = tokens, r.pass(in, tokens)
	}
	return tokens
}

func (r Reader) pass(in corpus.Instance, written corpus.Sentence) corpus.Sentence {
	values := slices.Concat(in.Record, in.ReferenceRecord).Values()
	isOwn := func(field string) bool {
		return slices.Contains(in.Reference, field) || slices.Contains(values, field) || slices.Contains(in.Sentence, field)
	}
	// The dataset's own tokens are right by definition, however oddly it has split them.
	if !slices.ContainsFunc(written, func(field string) bool { return !isOwn(field) }) {
		return written
	}
	text := written.String()
	caseless := len(r.known) > 0 && (!strings.ContainsFunc(text, unicode.IsUpper) || !strings.ContainsFunc(text, unicode.IsLower))
	if caseless {
		text = strings.ToLower(text)
	}
	tokens := r.With(values...).split(text, func(field string) bool {
		return slices.Contains(in.Reference, field) || r.known[field] && !hasEnding.MatchString(field)
	})
	for i, token := range tokens {
		if !caseless && (r.known[token] || isOwn(token)) {
			continue // A spelling that the dataset uses is meant.
		}
		v := slices.IndexFunc(values, func(value string) bool { return strings.EqualFold(value, token) })
		switch {
		case caseless:
			// A word that the dataset knows in lower case, as "may", is a name only where it usually is one.
			if tokens[i] = r.capitals().restore(tokens, i, in.Reference); v >= 0 && (!r.known[token] || values[v] != token && tokens[i] != token) {
				tokens[i] = values[v]
			}
		case v >= 0 && (values[v] != strings.ToUpper(token) || token != strings.ToLower(token)): // "us" is not US.
			tokens[i] = values[v]
		}
	}
	return tokens
}
