package datasets

import (
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
)

// foundValues counts the values that are tokens of their sentences. Implied ones are left out.
func foundValues(instances []corpus.Instance) Overlap {
	o := Overlap{What: "training values that occur in their sentences"}
	for _, in := range instances {
		for _, t := range in.Record.Literal() {
			if o.Of++; slices.Contains(in.Sentence, t.Value) {
				o.Count++
			}
		}
	}
	return o
}

// CheckValues refuses training pairs whose values cannot be found in their sentences. Systems
// could then copy nothing, and the judges would learn to credit anything.
func CheckValues(train []corpus.Instance) error {
	const leastPercent = 10 // The crowd's loose paraphrases in E2E keep 79.
	found := foundValues(train)
	for _, in := range train {
		for _, t := range in.Record.Literal() {
			if found.Percent() < leastPercent && !slices.Contains(in.Sentence, t.Value) {
				return fmt.Errorf("the values are not found in the text: only %d of %d are words of their sentences. For one, the %s %.60q is no word of %.100q. "+
					"Words need spaces between them; to rewrite sentences, have the columns source, text and control, and no others",
					found.Count, found.Of, t.Type, t.Value, in.Sentence)
			}
		}
	}
	return nil
}

// checkReferences refuses a test split that hands systems its answers. A few are chance.
func checkReferences(test []corpus.Instance) error {
	own := slices.DeleteFunc(slices.Clone(test), func(in corpus.Instance) bool {
		return !slices.Equal(in.Reference.Words(), in.Sentence.Words()) && !slices.Contains(in.Answers, in.ReferenceText)
	})
	if 20*len(own) > len(test) {
		return fmt.Errorf("%d of %d test references are their own answers, as %.100q is, so a system that copies them would be right; "+
			"a reference is another record's sentence", len(own), len(test), own[0].Reference)
	}
	return nil
}
