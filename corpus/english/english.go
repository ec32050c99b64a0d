// Package english supplies the general text and the lexicons that come with the
// datasets of formalization.
package english

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/english/wordnet"
)

const (
	nltk     = "nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/"
	wikitext = "pytorch/examples/77f55b912142e11fcfdf5b530231fb9c52f181e8/word_language_model/data/wikitext-2/"
)

var (
	englishFiles = []download.File{
		download.Pinned(wikitext + "valid.txt"), download.Pinned(wikitext + "test.txt"),
		download.Pinned(nltk + "abc.zip"), download.Pinned(nltk + "state_union.zip"), download.Pinned(nltk + "movie_reviews.zip"),
	}
	cmudictFile, wordnetFile = download.Pinned(nltk + "cmudict.zip"), download.Pinned(nltk + "wordnet.zip")
)

// englishVersion is part of the language's hash. Raise it whenever the same files
// would be read in another way.
const englishVersion = 1

// Open returns the language, and the text that is held out from it. Neither can be used before its Fetch.
func Open(f *download.Fetcher) (_ *corpus.Language, heldOut func() []corpus.Sentence) {
	var s contents
	return &corpus.Language{
		Hash: corpus.HashOf(fmt.Sprint(englishVersion, englishFiles, cmudictFile, wordnetFile)),
		Fetch: func(ctx context.Context) (err error) {
			if s.lexicon == nil {
				s, err = unpack(ctx, f)
			}
			return err
		},
		Text:      func() []corpus.Sentence { return prose(s.texts, false) },
		Lexicon:   func() *wordnet.Lexicon { return wordnet.Parse(s.lexicon) },
		Syllables: func() map[string]int { return countSyllables(s.pronunciations) },
	}, func() []corpus.Sentence { return prose(s.texts, true) }
}

// contents is what the files hold. They are unpacked at once, so that using them cannot fail.
type contents struct {
	texts          []string
	pronunciations string
	lexicon        map[string]string
}

func textsOf(ctx context.Context, f *download.Fetcher, files []download.File) (texts []string, _ error) {
	for _, file := range files {
		members, err := f.Unpack(ctx, file)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if path.Ext(name) == ".txt" {
				texts = append(texts, members[name])
			}
		}
	}
	return texts, nil
}

func unpack(ctx context.Context, f *download.Fetcher) (c contents, err error) {
	if c.texts, err = textsOf(ctx, f, englishFiles); err != nil {
		return c, err
	}
	dictionary, err := f.Unpack(ctx, cmudictFile)
	if err != nil {
		return c, err
	}
	c.pronunciations = dictionary["cmudict/cmudict"]
	c.lexicon, err = f.Unpack(ctx, wordnetFile)
	return c, err
}

// prose returns the sentences of the texts that are held out, or of the others.
// Every fourth passage is held out, so both parts cover every source.
func prose(texts []string, heldOut bool) (sentences []corpus.Sentence) {
	const passageBytes = 16 << 10
	read := 0
	for _, text := range texts {
		for line := range strings.Lines(text) {
			if read += len(line); (read/passageBytes%4 == 3) == heldOut {
				sentences = appendSentences(sentences, line)
			}
		}
	}
	return sentences
}

func appendSentences(sentences []corpus.Sentence, line string) []corpus.Sentence {
	var s corpus.Sentence
	end := func() {
		if len(s) > 2 { // Shorter ones are mostly headings, or cut at an initial.
			sentences = append(sentences, s)
		}
		s = nil
	}
	for field := range strings.FieldsSeq(line) {
		_, word, after := SplitMarks(field)
		if word != "" {
			s = append(s, word)
		}
		if strings.ContainsAny(after, ".!?") {
			end()
		}
	}
	end()
	return sentences
}

// SplitMarks parts a word from the punctuation around it.
func SplitMarks(field string) (before, word, after string) {
	mark := func(r rune) bool { return !corpus.IsWord(string(r)) }
	head := strings.TrimRightFunc(field, mark)
	word = strings.TrimLeftFunc(head, mark)
	return head[:len(head)-len(word)], word, field[len(head):]
}

// countSyllables reads lines such as "APPROACH 1 AH0 P R OW1 CH", where the first
// number counts pronunciations, and each vowel ends in its stress.
func countSyllables(dictionary string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(dictionary) {
		if word, sounds, first := strings.Cut(line, " 1 "); first {
			counts[strings.ToLower(word)] = strings.Count(sounds, "0") + strings.Count(sounds, "1") + strings.Count(sounds, "2")
		}
	}
	return counts
}
