package nn

import (
	"cmp"
	"slices"
)

// Unknown is the id of every token that a Vocabulary lacks.
const Unknown = 0

// Counts gathers the tokens of a Vocabulary.
type Counts map[string]int

// Add counts tokens.
func (c Counts) Add(tokens ...string) {
	for _, token := range tokens {
		c[token]++
	}
}

// A Vocabulary numbers tokens, commonest first.
type Vocabulary struct {
	tokens []string
	ids    map[string]int
}

// Vocabulary numbers the tokens seen at least minCount times. The ids from 1 to
// reserved are left to the caller, and no token has them.
func (c Counts) Vocabulary(reserved, minCount int) *Vocabulary {
	v := &Vocabulary{tokens: make([]string, 1+reserved), ids: map[string]int{}}
	for token, count := range c {
		if count >= minCount {
			v.tokens = append(v.tokens, token)
		}
	}
	counted := v.tokens[1+reserved:]
	slices.SortFunc(counted, func(a, b string) int { return cmp.Or(c[b]-c[a], cmp.Compare(a, b)) })
	for i, token := range counted {
		v.ids[token] = 1 + reserved + i
	}
	return v
}

// Len returns the number of ids.
func (v *Vocabulary) Len() int { return len(v.tokens) }

// ID returns a token's id, or Unknown.
func (v *Vocabulary) ID(token string) int { return v.ids[token] }

// Token returns the token that has an id.
func (v *Vocabulary) Token(id int) string { return v.tokens[id] }
