package corpus

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"sync"

	"github.com/ctrltext/ctrltext/corpus/english/wordnet"
)

// Language is what comes with a dataset besides its instances. Its functions do
// their work at each call, so keep what is made of them with PerLanguage.
type Language struct {
	// Hash identifies all of it.
	Hash string
	// Fetch, unless it is nil, must succeed before the other functions are called. The
	// harness sees to that for whatever declares that it needs the language.
	Fetch func(context.Context) error
	// Text returns general sentences, without their punctuation.
	Text func() []Sentence
	// Lexicon returns the senses of words.
	Lexicon func() *wordnet.Lexicon
	// Syllables counts those of each word in a pronouncing dictionary.
	Syllables func() map[string]int
	// Vectors is nil unless a spec names a file of them.
	Vectors map[string][]float32
}

// PerLanguage returns a function that calls derive once for each language.
func PerLanguage[T any](derive func(*Language) T) func(*Language) T {
	var results sync.Map
	return func(l *Language) T {
		result, _ := results.LoadOrStore(l.Hash, sync.OnceValue(func() T { return derive(l) }))
		return result.(func() T)()
	}
}

// WithLanguage returns a copy of the dataset whose hashes cover the language.
func (d *Dataset) WithLanguage(l *Language) *Dataset {
	with := d.With(l.Hash)
	with.Language = l
	return with
}

// HashOf identifies some texts together.
func HashOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:])
}

// WordVectors is a file of them, read.
type WordVectors struct {
	Hash  string
	Words map[string][]float32
}

// WithVectors returns the dataset with these vectors in its language. That is d
// itself if v is nil, or it has no language.
func (d *Dataset) WithVectors(v *WordVectors) *Dataset {
	if v == nil || !d.HasLanguage {
		return d
	}
	language := *d.Language
	language.Vectors, language.Hash = v.Words, HashOf(language.Hash, v.Hash)
	return d.WithLanguage(&language)
}
