package build

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unique"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
)

// A field is a type and its value, as a table has them.
type field struct{ typ, value string }

var noFraction = regexp.MustCompile(`^(-?\d+)\.0{1,2}$`) // Three zeros could be thousands.

// answer returns "yes", "no" or, for any other value, "".
func (f field) answer() string {
	switch strings.ToLower(f.value) {
	case "yes", "true":
		return "yes"
	case "no", "false":
		return "no"
	}
	return ""
}

// phrase puts a yes or a no in the words of its type, as the paper's data does: not family friendly.
func (f field) phrase() string {
	words := corpus.TypeWords(f.typ)
	if f.answer() == "no" {
		return "not " + words
	}
	return words
}

func (f field) items() []string { return strings.Split(f.value, ", ") }

// habits says how the sentences of a table word the values of each type.
type habits struct {
	// unworded has each yes and no whose phrase is not what people say, as "not has multiplayer" is not.
	unworded map[field]bool
	// lists has the types whose values people take apart at their commas. They leave a date whole.
	lists map[string]bool
}

func learnHabits(rows []row) habits {
	type tally struct{ all, whole, apart int }
	tallies := map[field]tally{} // by type, and by answer
	for _, r := range rows {
		sentence := wording(r.text)
		lacks := func(words string) bool { return !strings.Contains(sentence, wording(words)) }
		for _, f := range r.fields {
			key, whole := field{f.typ, f.answer()}, f.value
			if key.value != "" {
				whole = f.phrase()
			} else if !strings.Contains(f.value, ", ") {
				continue
			}
			t := tallies[key]
			if t.all++; !lacks(whole) {
				t.whole++
			}
			if !slices.ContainsFunc(f.items(), lacks) {
				t.apart++
			}
			tallies[key] = t
		}
	}
	h := habits{map[field]bool{}, map[string]bool{}}
	for key, t := range tallies {
		if key.value == "" {
			h.lists[key.typ] = 10*(t.apart-t.whole) > t.all
		} else if 5*t.whole < t.all {
			h.unworded[key] = true
		}
	}
	return h
}

// record makes tuples with no entity yet.
func (h habits) record(fields []field) (x corpus.Record) {
	for _, f := range fields {
		values := []string{noFraction.ReplaceAllString(f.value, "$1")}
		switch answer := f.answer(); {
		case answer != "" && h.unworded[field{f.typ, answer}]:
			values[0] = corpus.Implied(answer)
		case answer != "":
			values[0] = f.phrase()
		case h.lists[f.typ]:
			values = slices.DeleteFunc(f.items(), func(item string) bool { return item == "" })
		}
		for _, value := range values {
			// Records are matched in random order, and shared strings stay in the cache.
			x = append(x, corpus.Tuple{Type: f.typ, Value: unique.Make(text.Token(value)).Value()})
		}
	}
	return x
}

// setEntity makes the whole record about the value of one field: the one asked for,
// or else its name, or else its first.
func setEntity(x corpus.Record, asked string) error {
	if len(x) == 0 {
		return errors.New("the record is empty")
	}
	wanted := cmp.Or(typeName(asked), "name")
	i := slices.IndexFunc(x, func(t corpus.Tuple) bool { return strings.EqualFold(t.Type, wanted) })
	if i < 0 && asked != "" {
		return fmt.Errorf("the record has no %q to be its entity", asked)
	}
	for j := range x {
		x[j].Entity = x[max(i, 0)].Value
	}
	return nil
}
