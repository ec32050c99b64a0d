// Package corpus holds records, sentences and the datasets made of them.
//
// Comments use the paper's notation: x is a record, y the human sentence about
// it, y′ the reference sentence whose style is wanted, and x′ the record of y′.
package corpus

import "strings"

// A Tuple is one fact, such as (PLAYER-PTS, 32, LeBron_James). Each field is
// one token.
type Tuple struct {
	Type   string `json:"type"`
	Value  string `json:"value"`
	Entity string `json:"entity"`
}

// A Record is the content that a sentence should state.
type Record []Tuple

// A Sentence is a list of tokens, none of which holds white space.
type Sentence []string

// String joins the tokens with spaces.
func (s Sentence) String() string { return strings.Join(s, " ") }

// An Input is what a system sees when it generates. It has no field for y.
type Input struct {
	Record    Record   // x
	Reference Sentence // y′
	// ReferenceRecord is x′. When generating, it is nil unless the system
	// declares that it needs it.
	ReferenceRecord Record
	// Level is the control of formalization, which rewrites Reference and has no records.
	Level Level
}

// An Instance is an input with the human sentence about its record.
type Instance struct {
	Input
	Sentence Sentence // y
}
