// Package corpus holds records, sentences and the datasets made of them.
//
// Comments use the paper's notation: x is a record, y the human sentence about
// it, y′ the reference sentence whose style is wanted, and x′ the record of y′.
package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Tuple is one fact, such as (PLAYER-PTS, 32, LeBron_James). Each field is
// one token.
type Tuple struct {
	Type   string `json:"type"`
	Value  string `json:"value"`
	Entity string `json:"entity"`
}

// Labels gives people a plain name for some types, such as "points" for PLAYER-PTS. It is no part of any identity.
type Labels map[string]string

// On returns a record with its types' labels in their place.
func (l Labels) On(r Record) Record {
	labelled := slices.Clone(r)
	for i, t := range r {
		labelled[i].Type = cmp.Or(l[t.Type], t.Type)
	}
	return labelled
}

// Implied returns the value of a fact that sentences put in words of their own, such as
// ⟨no⟩ for a game without a multiplayer mode. It is no token of any sentence.
func Implied(meaning string) string { return "⟨" + meaning + "⟩" }

// IsImplied reports whether a value is one of [Implied].
func IsImplied(value string) bool {
	return strings.HasPrefix(value, "⟨") && strings.HasSuffix(value, "⟩")
}

// A Record is the content that a sentence should state.
type Record []Tuple

// Values returns the value of each tuple.
func (r Record) Values() []string {
	values := make([]string, len(r))
	for i, t := range r {
		values[i] = t.Value
	}
	return values
}

// Literal returns the tuples whose values a sentence can hold word for word.
func (r Record) Literal() Record {
	implied := func(t Tuple) bool { return IsImplied(t.Value) }
	if !slices.ContainsFunc(r, implied) {
		return r
	}
	return slices.DeleteFunc(slices.Clone(r), implied)
}

// A Sentence is a list of tokens, none of which holds white space.
type Sentence []string

// String joins the tokens with spaces.
func (s Sentence) String() string { return strings.Join(s, " ") }

// Places lists where a token stands, counted from 0.
func (s Sentence) Places(token string) (places []int) {
	for i, t := range s {
		if t == token {
			places = append(places, i)
		}
	}
	return places
}

// An Input is what a system sees when it generates. It has no field for y.
type Input struct {
	// ID names an instance of a dataset by its split and place, as in test-17.
	ID        string
	Record    Record   // x
	Reference Sentence // y′, or the sentence to rewrite
	// ReferenceText is Reference as it was written, if the dataset is Written.
	ReferenceText string
	// ReferenceRecord is x′. When generating, it is nil unless the system
	// declares that it needs it.
	ReferenceRecord Record
	// Control says how Reference is to be rewritten.
	Control Control
}

// An Instance is an input with its human answers, if the dataset has any.
type Instance struct {
	Input
	Sentence Sentence // y, the first answer
	// Answers has them all as they were written, if the dataset is Written.
	Answers []string
}

// The limits of one pair (x, y). Matching records takes cubic time in their length.
const (
	MaxTuples = 100
	MaxTokens = 500
)

// CheckPair fails if a record or its sentence is empty, or over its limit.
func CheckPair(x Record, y Sentence) error {
	if err := CheckLength("record", len(x), MaxTuples, "tuples"); err != nil {
		return err
	}
	return CheckLength("sentence", len(y), MaxTokens, "tokens")
}

// CheckLength fails unless something has from 1 to limit units.
func CheckLength(what string, n, limit int, unit string) error {
	switch {
	case n == 0:
		return errors.New("the " + what + " is empty")
	case n > limit:
		return fmt.Errorf("the %s has %d %s, over the limit of %d", what, n, unit, limit)
	}
	return nil
}
