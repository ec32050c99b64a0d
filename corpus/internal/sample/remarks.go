package sample

import (
	"math/rand/v2"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/english/wordnet"
)

// A slot is a place in a remark. Each of its meanings lists synonyms, the plainest first.
type slot struct {
	class    wordnet.Class
	meanings []string
}

var slots = map[string]slot{
	"PERSON": {wordnet.Noun, []string{"kid child youngster", "boss chief director", "doctor medic physician", "pal friend companion", "cook baker"}},
	"THING":  {wordnet.Noun, []string{"car truck automobile", "gift prize donation", "home house residence", "book volume publication", "tool device instrument", "lamp"}},
	"DO":     {wordnet.Verb, []string{"need require necessitate", "fix repair recondition", "want desire", "check inspect investigate", "move shift relocate"}},
	"KIND":   {wordnet.Adjective, []string{"big large substantial", "odd strange remarkable", "nice lovely delightful", "cheap thrifty inexpensive", "green"}},
	"WHEN":   {wordnet.Adverb, []string{"often regularly frequently", "soon shortly presently", "again afresh"}},
}

var inflections = map[string]wordnet.Inflection{"s": wordnet.S, "ed": wordnet.Past, "ing": wordnet.Ing}

const remark = "{the|my|our|your} {KIND|} {PERSON {DO+s|DO+ed|will DO|is DO+ing}|PERSON+s {DO+ed|will DO|are DO+ing}} " +
	"{the|that|some} {KIND|} THING {WHEN|WHEN|} {in {Avonby|Brill|Corvale}|for {2|12|30} days|}"

// Lexicon returns the words of the remarks.
func Lexicon() *wordnet.Lexicon {
	l := wordnet.New()
	for _, s := range slots {
		for _, meaning := range s.meanings {
			synset := &wordnet.Synset{}
			for word := range strings.FieldsSeq(meaning) {
				sense := l.Add(wordnet.Lemma{Text: word, Class: s.class}, synset)
				sense.Uses, sense.Frames = 10, 1
			}
		}
	}
	return l
}

var speller = wordnet.New() // All the words are regular.

// Remark invents a sentence in plain words, and the same in any of their synonyms.
func Remark(r *rand.Rand) (plain, formal []string) {
	w := &writer{Rand: r}
	for token := range strings.FieldsSeq(w.expand(remark)) {
		name, ending, _ := strings.Cut(token, "+")
		s, ok := slots[name]
		if !ok {
			plain, formal = append(plain, token), append(formal, token)
			continue
		}
		spell := func(word string) string {
			word, _ = speller.Spell(wordnet.Form{Lemma: wordnet.Lemma{Text: word, Class: s.class}, Inflection: inflections[ending]})
			return word
		}
		synonyms := strings.Fields(pick(w, s.meanings))
		plain, formal = append(plain, spell(synonyms[0])), append(formal, spell(pick(w, synonyms)))
	}
	return plain, formal
}

// Prose invents a sentence of general text.
func Prose(r *rand.Rand) []string {
	_, formal := Remark(r)
	return formal
}
