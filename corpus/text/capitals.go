package text

import (
	"cmp"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// capitals gives each word in lower case its commonest spelling, after each other word and anywhere.
type capitals map[context]string

type context struct{ before, word string }

const anywhere = " " // No token holds a space.

func contextAt(s corpus.Sentence, i int) context {
	if i == 0 {
		return context{".", s[i]}
	}
	return context{strings.ToLower(s[i-1]), s[i]}
}

func learnCapitals(train []corpus.Instance) capitals {
	counts := map[context]int{}
	for _, in := range train {
		for i, token := range in.Sentence {
			c := contextAt(in.Sentence, i)
			if counts[c]++; c.before != "." { // What opens a sentence has a capital for that reason alone.
				counts[context{anywhere, token}]++
			}
		}
	}
	spellings := make(capitals, len(counts))
	for c, n := range counts {
		lower := context{c.before, strings.ToLower(c.word)}
		if best, ok := spellings[lower]; !ok || cmp.Or(n-counts[context{c.before, best}], strings.Compare(c.word, best)) > 0 {
			spellings[lower] = c.word
		}
	}
	return spellings
}

// restore returns the likeliest spelling of a token that has lost its case. Outputs follow
// their reference, so its own comes first.
func (c capitals) restore(s corpus.Sentence, i int, reference corpus.Sentence) string {
	here := contextAt(s, i)
	for j, token := range reference {
		if strings.EqualFold(token, s[i]) && contextAt(reference, j).before == here.before {
			return token
		}
	}
	return cmp.Or(c[here], c[context{anywhere, s[i]}], c[context{".", s[i]}], s[i])
}
