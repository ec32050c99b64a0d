package text

import "strings"

// A lexicon is a trie of the values that would otherwise be split. Its steps are
// pieces in lower case, without the hyphens and underscores between them.
type lexicon struct {
	next   map[step]int
	values []string // by node; "" where none ends
}

type step struct {
	from int
	word string
}

func newLexicon(values []string) *lexicon {
	l := &lexicon{next: map[step]int{}, values: []string{""}}
	for _, value := range values {
		pieces := splitPieces(value)
		if len(pieces) < 2 {
			continue
		}
		node := 0
		for i, p := range pieces {
			if p.isLink() && i > 0 {
				continue
			}
			s := step{node, strings.ToLower(p.text)}
			if l.next[s] == 0 {
				l.next[s], l.values = len(l.values), append(l.values, "")
			}
			node = l.next[s]
		}
		if l.values[node] == "" {
			l.values[node] = Token(value)
		}
	}
	return l
}

// longest returns the longest value that the pieces start with, and its length in pieces.
func (l *lexicon) longest(pieces []piece) (value string, n int) {
	node := 0
	for i, p := range pieces {
		if p.isLink() && i > 0 {
			continue
		}
		if node = l.next[step{node, strings.ToLower(p.text)}]; node == 0 {
			break
		}
		if l.values[node] != "" {
			value, n = l.values[node], i+1
		}
	}
	return value, n
}
