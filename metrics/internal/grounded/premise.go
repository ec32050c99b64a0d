package grounded

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// premise writes a record as sentences, one for each entity: "Aromi is Thai (food) and has 4 stars."
func premise(x corpus.Record, output string) string {
	var sentences []string
	for i, first := range x {
		if slices.ContainsFunc(x[:i], func(t corpus.Tuple) bool { return t.Entity == first.Entity }) {
			continue
		}
		var is, has []string
		for _, t := range x {
			switch {
			case t.Entity != first.Entity, t.Value == t.Entity:
			case corpus.IsQuantity(t.Value):
				has = append(has, t.Value+" "+t.Type)
			default:
				is = append(is, t.Value+" ("+t.Type+")")
			}
		}
		sentences = append(sentences, about(first.Entity, is, has))
	}
	return strings.Join(append(sentences, results(x, output)...), " ")
}

func about(entity string, is, has []string) string {
	switch {
	case is == nil && has == nil:
		return "There is " + entity + "."
	case has == nil:
		return entity + " is " + strings.Join(is, ", ") + "."
	case is == nil:
		return entity + " has " + strings.Join(has, ", ") + "."
	}
	return entity + " is " + strings.Join(is, ", ") + " and has " + strings.Join(has, ", ") + "."
}

var scoreLine = regexp.MustCompile(`(\d+) ?(?:[-–]|to) ?(\d+)`)

// results says who is ahead where the output sets two entities' numbers side by side, as in 102-98. The model cannot compare numbers.
func results(x corpus.Record, output string) (sentences []string) {
	for _, match := range scoreLine.FindAllStringSubmatch(output, -1) {
		high, low := match[1], match[2]
		if cmp.Or(len(high)-len(low), strings.Compare(high, low)) < 0 {
			high, low = low, high
		}
		for _, a := range x {
			for _, b := range x {
				// One entity's own numbers, as in "went 8-10", are no result.
				own := slices.ContainsFunc(x, func(t corpus.Tuple) bool { return t.Entity == a.Entity && t.Value == low })
				if a.Value == high && b.Value == low && a.Type == b.Type && !own {
					sentences = append(sentences, fmt.Sprintf("%s beats %s in %s.", a.Entity, b.Entity, a.Type))
				}
			}
		}
	}
	return sentences
}
