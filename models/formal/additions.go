package formal

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// An addition is a part of our design that the poster's lacks.
type addition int

const (
	countdown addition = iota
	lengths
	alignment
	pointer
	pairing
	aim
)

var (
	additionNames = [...]string{
		countdown: "countdown", lengths: "lengths", alignment: "alignment", pointer: "pointer", pairing: "pairing", aim: "aim",
	}
	departures = [len(additionNames)]string{
		countdown: "the decoder is told how many characters its level still needs",
		lengths:   "each word's length is given",
		alignment: "the decoder reads the encoder's state at the same place",
		pointer:   "a pointer copies words of the input",
		pairing:   "the predictor reads input and output side by side",
		aim:       "exploration aims at each level, with our own sampler",
	}
)

// Additions is a set of them, which a spec gives as a list of names. The zero value has
// all, as the runs from before this setting do.
type Additions struct{ without [len(additionNames)]bool }

func (a Additions) has(part addition) bool { return !a.without[part] }

// pick returns the text of each addition in the set.
func (a Additions) pick(texts [len(additionNames)]string) []string {
	picked := []string{}
	for part, text := range texts {
		if a.has(addition(part)) {
			picked = append(picked, text)
		}
	}
	return picked
}

// MarshalJSON has one order, so that equal sets give equal runs.
func (a Additions) MarshalJSON() ([]byte, error) { return json.Marshal(a.pick(additionNames)) }

// UnmarshalJSON reads a list of names.
func (a *Additions) UnmarshalJSON(text []byte) error {
	var names []string
	choices := strings.Join(additionNames[:], ", ")
	if json.Unmarshal(text, &names) != nil {
		return fmt.Errorf("expected [] or a list, such as [%s]", choices)
	}
	for _, name := range names {
		if !slices.Contains(additionNames[:], name) {
			return fmt.Errorf("no addition is named %q; choose from %s", name, choices)
		}
	}
	for part, name := range additionNames {
		a.without[part] = !slices.Contains(names, name)
	}
	return nil
}

// Departures implements experiments.Variant.
func (c controllable) Departures() []string {
	used := c.Additions
	used.without[pairing] = used.without[pairing] || c.Lambda == 0
	return used.pick(departures)
}
