package editor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

func endsSentence(word string) bool { return strings.Trim(word, ".?!") == "" }

// words fills a draft's slots.
func (r *request) words(d *draft) (s corpus.Sentence) {
	for at, w := range d.template {
		if s = append(s, w.Text); d.states[at] != none {
			s[at] = r.facts[d.states[at]].Value
		}
	}
	return s
}

// write fills a draft's slots, mends its capitals and articles, and states in plain words the facts that it lacks.
func (r *request) write(d *draft, labels corpus.Labels) (out corpus.Sentence) {
	words := append(r.words(d), "")
	for at := range d.template {
		word, next := words[at], words[at+1]
		switch inside := r.lexicon.inside(word); {
		case d.states[at] != none:
		case strings.HasPrefix(fold(next), fold(word)+"_"): // "the The_Mill"
			continue
		case at == 0 || endsSentence(words[at-1]):
			word = corpus.Capital(word)
		case corpus.Capital(inside) == word:
			word = inside
		}
		if isArticle(word) && d.states[at] == none {
			word = article(word, next)
		}
		out = append(out, word)
	}
	if out = followed(out, r.plainly(d.placed, labels)); len(out) > 0 {
		return out
	}
	for _, t := range r.traits { // All are implied, and training has no wording for them.
		out = append(out, plainSentence(nil, labelOf(t.Type, labels), strings.Trim(t.Value, "⟨⟩"))...)
	}
	return out
}

func followed(first, second corpus.Sentence) corpus.Sentence {
	if len(first) > 0 && len(second) > 0 && !endsSentence(first[len(first)-1]) {
		first = append(first, ".")
	}
	return append(first, second...)
}

// plainly has a sentence for each fact that is not placed, and one for all the names of which nothing is said.
func (r *request) plainly(placed []bool, labels corpus.Labels) (out corpus.Sentence) {
	mentioned := slices.Clone(placed)
	for i, f := range r.facts {
		if placed[i] || f.name == i {
			continue
		}
		var owner corpus.Sentence
		if f.name != none {
			owner, mentioned[f.name] = r.mention(r.facts[f.name]), true
		}
		out = append(out, plainSentence(owner, labelOf(f.Type, labels), f.Value)...)
	}
	var names []string
	for i, f := range r.facts {
		if f.name == i && !mentioned[i] {
			names = append(names, r.mention(f).String())
		}
	}
	if last := len(names) - 1; last > 0 {
		names = []string{strings.Join(names[:last], " , ") + " and " + names[last]}
	}
	if names == nil {
		return out
	} else if slices.Contains(mentioned, true) {
		return append(out, corpus.Fields("This is also about "+names[0]+" .")...)
	}
	return append(out, corpus.Fields("This is about "+names[0]+" .")...)
}

// mention returns a name, with "the" if it usually has that.
func (r *request) mention(f fact) corpus.Sentence {
	if r.lexicon.shapes[fold(f.Value)] == "the" {
		return corpus.Sentence{"the", f.Value}
	}
	return corpus.Sentence{f.Value}
}

// labelOf returns the words for a type: the dataset's, or else those of its name.
func labelOf(typ string, labels corpus.Labels) corpus.Sentence {
	if label := corpus.Fields(labels[typ]); len(label) > 0 {
		return label
	}
	return corpus.Fields(strings.ReplaceAll(corpus.TypeWords(typ), "_", " "))
}

// plainSentence states a number as a count, if its label has a plural. A value such as not_family_friendly needs no label.
func plainSentence(owner, label corpus.Sentence, value string) (s corpus.Sentence) {
	words := corpus.Fields
	isPlural := slices.ContainsFunc(label, func(word string) bool { return strings.HasSuffix(word, "s") && len(word) > 3 })
	isCount, whose := isPlural && corpus.IsNumber(value), words("the")
	if owner != nil {
		whose = append(owner, "'s")
	}
	switch {
	case strings.TrimPrefix(fold(value), "not_") == fold(strings.Join(label, "_")):
		s = slices.Concat(words(cmp.Or(owner.String(), "It")), words("is "+value))
	case isCount && owner != nil && value != "1":
		s = slices.Concat(owner, words("had "+value), label)
	case isCount:
		s = slices.Concat(whose, words("number of"), label, words("was "+value))
	case isPlural:
		s = slices.Concat(whose, label, words("include "+value))
	default:
		s = slices.Concat(whose, label, words("is "+value))
	}
	if len(owner) != 1 {
		s[0] = corpus.Capital(s[0])
	}
	return append(s, ".")
}
