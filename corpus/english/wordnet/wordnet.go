// Package wordnet holds a lexicon of English in the form of WordNet (Miller, 1995).
package wordnet

// A Class is a part of speech.
type Class int

// The parts of speech.
const (
	Noun Class = iota
	Verb
	Adjective
	Adverb
	classes
)

// A Lemma is a word without inflection, in lower case. The words of a phrase are
// joined by underscores.
type Lemma struct {
	Text  string
	Class Class
}

// A Synset is the words that share one meaning.
type Synset struct {
	Senses []*Sense
	// Near holds broader and similar meanings.
	Near []*Synset
	// Marked meanings are slang, slurs, trade names and the like.
	Marked bool
}

// A Sense is one meaning of one word.
type Sense struct {
	Lemma
	Synset *Synset
	// Rank is 1 for the word's commonest sense.
	Rank int
	// Uses counts the sense in a corpus that people have tagged.
	Uses int
	// Name says that the word takes a capital in this sense.
	Name bool
	// Frames has a bit for each pattern that a verb fits, as "Somebody —s something".
	Frames uint64
}

// A Lexicon is safe for concurrent use once it is complete.
type Lexicon struct {
	senses map[Lemma][]*Sense
	// The irregular forms of each lemma, and the lemmas of each such form.
	irregular, regular map[Lemma][]string
}

// New returns an empty lexicon.
func New() *Lexicon {
	return &Lexicon{senses: map[Lemma][]*Sense{}, irregular: map[Lemma][]string{}, regular: map[Lemma][]string{}}
}

// Add gives a word one more sense, which ranks after its others.
func (l *Lexicon) Add(lemma Lemma, synset *Synset) *Sense {
	sense := &Sense{Lemma: lemma, Synset: synset, Rank: len(l.senses[lemma]) + 1}
	l.senses[lemma], synset.Senses = append(l.senses[lemma], sense), append(synset.Senses, sense)
	return sense
}

// AddIrregular records a form that no rule gives.
func (l *Lexicon) AddIrregular(lemma Lemma, form string) {
	inflected := Lemma{form, lemma.Class}
	l.irregular[lemma], l.regular[inflected] = append(l.irregular[lemma], form), append(l.regular[inflected], lemma.Text)
}

// Senses returns the meanings of a word.
func (l *Lexicon) Senses(lemma Lemma) []*Sense { return l.senses[lemma] }

// Has says whether a word or phrase is listed in any part of speech.
func (l *Lexicon) Has(text string) bool {
	for class := range classes {
		if l.senses[Lemma{text, class}] != nil {
			return true
		}
	}
	return false
}
