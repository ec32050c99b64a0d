package text

import (
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// A lexicon is a trie of values. Its steps are the keys of their pieces, without the
// links between them.
type lexicon struct {
	next   map[step]int
	values [][]string // the spellings that end at each node
}

type step struct {
	from int
	key  string
}

func newLexicon(values []string) *lexicon {
	l := &lexicon{next: map[step]int{}, values: make([][]string, 1)}
	for _, value := range values {
		if corpus.IsImplied(value) {
			continue
		}
		node, pieces := 0, splitPieces(value)
		for i, p := range pieces {
			if isSkipped(pieces, i) {
				continue
			}
			s := step{node, p.key}
			if l.next[s] == 0 {
				l.next[s], l.values = len(l.values), append(l.values, nil)
			}
			node = l.next[s]
		}
		if token := Token(value); node != 0 && !slices.Contains(l.values[node], token) {
			l.values[node] = append(l.values[node], token)
		}
	}
	return l
}

// isSkipped reports whether a piece only joins two parts of a value, as the comma of "Verde, Jr." does.
func isSkipped(pieces []piece, i int) bool {
	return i > 0 && i+1 < len(pieces) && (pieces[i].isLink() || pieces[i].text == "," && slices.Contains([]string{"jr", "sr"}, pieces[i+1].key))
}

// longest returns the longest value that the pieces start with, and its length in pieces.
func (l *lexicon) longest(pieces []piece) (value string, n int) {
	node := 0
	for i, p := range pieces {
		if isSkipped(pieces, i) {
			continue
		}
		if node = l.next[step{node, p.key}]; node == 0 {
			break
		}
		if spelling := closest(l.values[node], pieces[:i+1]); spelling != "" {
			value, n = spelling, i+1
		}
	}
	return value, n
}

// closest chooses among the spellings of a value. One word passes for another only if it
// is a number, or a name with other accents, since "may" is not May, nor "esta" está.
func closest(spellings []string, pieces []piece) string {
	if len(spellings) == 0 {
		return ""
	}
	var written strings.Builder
	for _, p := range pieces {
		if p.field != "" && written.Len() > 0 {
			written.WriteByte('_')
		}
		written.WriteString(p.text)
	}
	switch word, first := written.String(), spellings[0]; {
	case slices.Contains(spellings, word):
		return word
	case len(pieces) > 1, corpus.IsQuantity(word), capitalised(word) && capitalised(first) && !isASCII(word+first):
		return first
	}
	return ""
}

// tiles reports whether the pieces are values, with spaces between them.
func (l *lexicon) tiles(pieces []piece) bool {
	for len(pieces) > 0 {
		_, n := l.longest(pieces)
		if pieces = pieces[n:]; n == 0 || len(pieces) > 0 && pieces[0].attached {
			return false
		}
	}
	return true
}
