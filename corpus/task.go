package corpus

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Task says what a dataset's inputs hold, and what a system is to make of them.
type Task string

const (
	// Describe gives a record and a reference, and asks for a sentence that states the
	// one in the style of the other.
	Describe Task = "describe"
	// Rewrite gives a sentence, as Input.Reference, and perhaps a control.
	Rewrite Task = "rewrite"
)

// Metrics names the scores that suit any dataset of the task.
func (t Task) Metrics() []string {
	if t == Describe {
		return []string{"fidelity", "residual", "style_bleu", "verbatim", "perplexity"}
	}
	return []string{"bleu", "input_bleu"}
}

// Judged adds to some scores those of the task's pretrained judges. Generated data goes without, so that it needs no download.
func (t Task) Judged(scores ...string) []string {
	if t == Describe {
		return slices.Concat(scores, []string{"grounded", "fluency"})
	}
	return slices.Concat(scores, []string{"similarity", "grounded", "fluency"})
}

// ReferenceTitle is what people call the task's Input.Reference.
func (t Task) ReferenceTitle() string {
	if t == Describe {
		return "Reference"
	}
	return "Input"
}

// Subject is the same for inputs that are about the same thing: a record, or a sentence to rewrite.
func (t Task) Subject(in Input) string {
	if t == Rewrite {
		return PairKey(nil, in.Reference)
	}
	return PairKey(slices.SortedFunc(slices.Values(in.Record), func(a, b Tuple) int {
		return cmp.Or(strings.Compare(a.Type, b.Type), strings.Compare(a.Value, b.Value), strings.Compare(a.Entity, b.Entity))
	}), nil)
}

// BySubject sums the statistics of the instances that have one subject, since a system's luck with them is shared.
func (t Task) BySubject(stats [][]float64, instances []Instance) (sums [][]float64) {
	places := make(map[string]int, len(instances))
	for i, in := range instances {
		subject := t.Subject(in.Input)
		at, ok := places[subject]
		if !ok {
			at, sums = len(sums), append(sums, make([]float64, len(stats[i])))
			places[subject] = at
		}
		for j, stat := range stats[i] {
			sums[at][j] += stat
		}
	}
	return sums
}

// A Trait is a count that makes an input easier or harder. Scores are sliced by it.
type Trait struct {
	Name        string // as the log stores it
	Title, Unit string // of a chart, and of its axis
	Of          func(Input) int
}

// Traits lists those of the task's inputs.
func (t Task) Traits() []Trait {
	if t != Describe {
		return nil
	}
	return []Trait{
		{"record_length", "By record length", "Tuples in x", func(in Input) int { return len(in.Record) }},
		{"unshared_types", "By types that x and x′ do not share", "Types in just one of x and x′", unsharedTypes},
	}
}

func unsharedTypes(in Input) int {
	sides := map[string]int{}
	for side, record := range []Record{in.Record, in.ReferenceRecord} {
		for _, tuple := range record {
			sides[tuple.Type] |= 1 << side
		}
	}
	maps.DeleteFunc(sides, func(_ string, bits int) bool { return bits == 0b11 })
	return len(sides)
}

// A Control is one of a dataset's ways to rewrite a sentence, which specs and flags
// call its levels. It is empty where an input asks for none.
type Control string

// CheckControl fails unless the control is empty, or one of the dataset's.
func (i Info) CheckControl(c Control) error {
	switch {
	case c == "" || slices.Contains(i.Controls, c):
		return nil
	case len(i.Controls) == 0:
		return fmt.Errorf("%s has no levels", i.Name)
	}
	names := make([]string, len(i.Controls))
	for n, control := range i.Controls {
		names[n] = string(control)
	}
	return fmt.Errorf("%s has no level %q; choose from %s", i.Name, c, strings.Join(names, ", "))
}

// CheckAsking fails unless a control can be asked of every test input.
func (i Info) CheckAsking(c Control) error {
	if c != "" && i.OwnControls && !i.Unanswered {
		return fmt.Errorf("each input of %s asks for the level that its answers have, so all cannot be asked for %s", i.Name, c)
	}
	return i.CheckControl(c)
}
