package wordnet

import (
	"slices"
	"strings"
)

// An Inflection is what a form adds to its lemma.
type Inflection int

// The inflections.
const (
	Plain    Inflection = iota
	S                   // a plural, or a verb's third person
	Past                // the tense or the participle
	Ing                 // the present participle
	Compared            // the comparative or superlative
)

// A Form is one way to read a word.
type Form struct {
	Lemma
	Inflection Inflection
}

// endings lists, for each regular ending, what it may have replaced.
var endings = []struct {
	class    Class
	ending   string
	replaced []string
}{
	{Noun, "s", []string{""}}, {Noun, "es", []string{""}}, {Noun, "ies", []string{"y"}}, {Noun, "men", []string{"man"}},
	{Verb, "s", []string{""}}, {Verb, "es", []string{""}}, {Verb, "ies", []string{"y"}},
	{Verb, "ed", []string{"", "e"}}, {Verb, "ied", []string{"y"}}, {Verb, "ing", []string{"", "e"}},
	{Adjective, "er", []string{"", "e"}}, {Adjective, "est", []string{"", "e"}},
}

// inflectionOf classifies a form that is not its own lemma.
func inflectionOf(form string, class Class) Inflection {
	switch {
	case class == Adjective, class == Adverb:
		return Compared
	case class == Noun, strings.HasSuffix(form, "s") && form != "was":
		return S
	case strings.HasSuffix(form, "ing"):
		return Ing
	}
	return Past
}

// Forms returns the ways to read a word in lower case.
func (l *Lexicon) Forms(word string) (forms []Form) {
	add := func(base string, class Class) {
		form := Form{Lemma{base, class}, Plain}
		if base != word {
			form.Inflection = inflectionOf(word, class)
		}
		if l.senses[form.Lemma] != nil && !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	for class := range classes {
		add(word, class)
		for _, base := range l.regular[Lemma{word, class}] {
			add(base, class)
		}
	}
	for _, e := range endings {
		stem, ok := strings.CutSuffix(word, e.ending)
		if !ok {
			continue
		}
		for _, replaced := range e.replaced {
			// Spelling it again tells "hoping" from "hopping", and "boss" from a plural.
			form := Form{Lemma{stem + replaced, e.class}, inflectionOf(word, e.class)}
			if form.Inflection == Compared || slices.Contains(l.spellings(form), word) {
				add(form.Text, e.class)
			}
		}
	}
	return forms
}

// Spell writes a form. It fails where there is more than one way, as with "took"
// and "taken", and for comparisons.
func (l *Lexicon) Spell(f Form) (word string, ok bool) {
	if all := l.spellings(f); len(all) == 1 {
		return all[0], true
	}
	return "", false
}

func (l *Lexicon) spellings(f Form) (all []string) {
	if f.Inflection == Plain {
		return []string{f.Text}
	}
	if f.Inflection == Compared {
		return nil
	}
	for _, form := range l.irregular[f.Lemma] {
		if inflectionOf(form, f.Class) == f.Inflection {
			all = append(all, form)
		}
	}
	if all == nil {
		return []string{regularForm(f)}
	}
	return all
}

func regularForm(f Form) string {
	word := f.Text
	ends := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(word, s) })
	}
	consonantY := ends("y") && !ends("ay", "ey", "oy", "uy")
	switch {
	case f.Inflection == Ing && ends("ee", "oe", "ye"):
		return word + "ing"
	case f.Inflection == Ing:
		return strings.TrimSuffix(word, "e") + "ing"
	case f.Inflection == Past && consonantY:
		return word[:len(word)-1] + "ied"
	case f.Inflection == Past:
		return strings.TrimSuffix(word, "e") + "ed"
	case consonantY:
		return word[:len(word)-1] + "ies"
	case ends("s", "x", "z", "ch", "sh"), f.Class == Verb && ends("o"):
		return word + "es"
	case f.Class == Noun && ends("man") && word != "human":
		return word[:len(word)-2] + "en"
	}
	return word + "s"
}
