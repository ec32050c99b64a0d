package corpus

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"sync"
	"unicode"

	"github.com/ctrltext/ctrltext/corpus/wordnet"
)

// Language is what comes with a dataset besides its instances. Its functions do
// their work at each call, so keep what is made of them with PerLanguage.
type Language struct {
	// Hash identifies all of it.
	Hash string
	// Text returns general sentences, without their punctuation.
	Text func() []Sentence
	// HeldApart returns more of the same kind, which systems must not use.
	HeldApart func() []Sentence
	Lexicon   func() *wordnet.Lexicon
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

// withLanguage returns a copy of the dataset whose hashes cover the language.
func (d *Dataset) withLanguage(l *Language) *Dataset {
	with := *d
	with.Language, with.Hash, with.PairsHash = l, hashOf(d.Hash, l.Hash), hashOf(d.PairsHash, l.Hash)
	return &with
}

func hashOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:])
}

// IsWord reports whether a token has a letter or a digit.
func IsWord(token string) bool { return strings.ContainsFunc(token, isAlphanumeric) }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// Words returns the tokens that are words, in lower case.
func (s Sentence) Words() []string {
	words := make([]string, 0, len(s))
	for _, token := range s {
		if IsWord(token) {
			words = append(words, strings.ToLower(token))
		}
	}
	return words
}

// Lower returns the tokens in lower case.
func (s Sentence) Lower() Sentence {
	lower := make(Sentence, len(s))
	for i, token := range s {
		lower[i] = strings.ToLower(token)
	}
	return lower
}
