package corpus

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/wordnet"
)

const (
	nltk     = "nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/"
	wikitext = "pytorch/examples/77f55b912142e11fcfdf5b530231fb9c52f181e8/word_language_model/data/wikitext-2/"
)

var (
	englishFiles = []download.File{
		{Path: wikitext + "valid.txt", Size: 1121681, SHA256: "f0737ed31fc1329026e95cb8b98e19c2a182c39c240ab909dc31abf2f8af58e8"},
		{Path: wikitext + "test.txt", Size: 1256449, SHA256: "d790b833ef8cf03a90db7bf1271b7520b83c45ce07ba3c1a9699df81e239eca0"},
		{Path: nltk + "abc.zip", Size: 1487851, SHA256: "129bb6001beb828049a90a59b7dd3c2f0594a47012e48fc5177dfae38e658565"},
		{Path: nltk + "state_union.zip", Size: 808757, SHA256: "366c1dc82b2abf896f42b2ec50ba802a0141a29f75d29ca48a7a243ce5bfbe8d"},
		{Path: nltk + "movie_reviews.zip", Size: 4004848, SHA256: "a41211ae685019137410268134db6a1a14428c89b671eb83056151a878539008"},
	}
	cmudictFile = download.File{Path: nltk + "cmudict.zip", Size: 896069, SHA256: "d07cca47fd72ad32ea9d8ad1219f85301eeaf4568f8b6b73747506a71fb5afd6"}
	wordnetFile = download.File{Path: nltk + "wordnet.zip", Size: 16 << 20, Members: map[string]string{
		"wordnet/adj.exc":     "8824cc24bbedd797b9702316b27f07cd4c2b76b629539f0a1276f03926758016",
		"wordnet/adv.exc":     "e7291461b629abfe63301bbe1998cee09fd575ed7107abd7ea9763adb05bf0a8",
		"wordnet/data.adj":    "f24b635368be441501c9b8001e9271fd3b30b203f00d91e332979e6f8fe35646",
		"wordnet/data.adv":    "e66dbbda0e0359e41b7f225bff71dd0c263dc7c66c1b61abc9ba334973d92979",
		"wordnet/data.noun":   "489f145e0f68877c0be5bd0eb4117adaaac52f38f6204eb8d85dbe2158b614cc",
		"wordnet/data.verb":   "29cc96ed80c9f47d94fe75e332a9df80f4b1c737205f92d2f433d63c6da2ab51",
		"wordnet/index.sense": "68b3a468cddfd8e92134b9b0624339a02a1b837159243c297c5f138a3d618392",
		"wordnet/noun.exc":    "2b5d675c380b39ecf595af9fa9d4e7feb1d58c643b0bff08c40ed5bfe41fab7a",
		"wordnet/verb.exc":    "dbbcf9a601b2d77e934e413b91d90e88ec7f933a8b77cfc00602a923b891b42c",
	}}
)

// englishVersion is part of the language's hash. Raise it whenever the same files
// would be read in another way.
const englishVersion = 1

// loadEnglish obtains and unpacks the files at once, so that using them cannot fail.
func loadEnglish(ctx context.Context, f *download.Fetcher) (*Language, error) {
	var texts []string
	for _, file := range englishFiles {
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
	dictionary, err := f.Unpack(ctx, cmudictFile)
	if err != nil {
		return nil, err
	}
	lexicon, err := f.Unpack(ctx, wordnetFile)
	if err != nil {
		return nil, err
	}
	pronunciations := dictionary["cmudict/cmudict"]
	return &Language{
		Hash:      hashOf(fmt.Sprint(englishVersion, englishFiles, cmudictFile, wordnetFile)),
		Text:      func() []Sentence { return prose(texts, false) },
		HeldApart: func() []Sentence { return prose(texts, true) },
		Lexicon:   func() *wordnet.Lexicon { return wordnet.Parse(lexicon) },
		Syllables: func() map[string]int { return countSyllables(pronunciations) },
	}, nil
}

// prose returns the sentences of the texts that are held apart, or of the others.
// Every fourth passage is held apart, so both parts cover every source.
func prose(texts []string, apart bool) (sentences []Sentence) {
	const passageBytes = 16 << 10
	read := 0
	for _, text := range texts {
		for line := range strings.Lines(text) {
			if read += len(line); (read/passageBytes%4 == 3) == apart {
				sentences = appendSentences(sentences, line)
			}
		}
	}
	return sentences
}

func appendSentences(sentences []Sentence, line string) []Sentence {
	var s Sentence
	end := func() {
		if len(s) > 2 { // Shorter ones are mostly headings, or cut at an initial.
			sentences = append(sentences, s)
		}
		s = nil
	}
	for field := range strings.FieldsSeq(line) {
		_, word, after := splitMarks(field)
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

// splitMarks parts a word from the punctuation around it.
func splitMarks(field string) (before, word, after string) {
	mark := func(r rune) bool { return !isAlphanumeric(r) }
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
