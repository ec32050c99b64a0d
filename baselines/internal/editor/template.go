package editor

import (
	"cmp"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/nn"
)

// Ids of tokens besides those of words and slots.
const (
	boundary   = 1 + iota // before and after a sentence
	anyValue              // a number or name that is no tuple's value
	reservedID = anyValue
)

// A token is a word of a template, or a slot for a value.
type token struct {
	ID   int
	Text string // as its author wrote it
	// Type is empty for a word.
	Type string
	// Slot is the id that a slot would have without its Rank and Depth, which are a fact's.
	Slot, Rank, Depth int
	// Cue is the type of value that a word needs beside it, if any.
	Cue string
	// Stale marks a word that states a fact of its own, and so has to go.
	Stale bool
}

func (w token) isSlot() bool { return w.Type != "" }

// A template is a sentence with slots in the place of its values.
type template []token

// slotName is a slot's name in the vocabulary. Its spaces set it apart from real words.
func (l *lexicon) slotName(f fact) string { return f.label() + " " + l.shape(f.Tuple) }

func newVocabulary(l *lexicon, train []corpus.Instance) *nn.Vocabulary {
	words := nn.Counts{}
	for _, in := range train {
		for _, word := range in.Sentence {
			if !corpus.IsNumber(word) && !l.isValue(word) {
				words.Add(plainArticle(fold(word)))
			}
		}
		for _, f := range variants(factsOf(in.Record)) {
			words.Add(l.slotName(f))
		}
	}
	return words.Vocabulary(reservedID, common)
}

// slot falls back on less of a fact, where training has not shown all of it.
func (m *model) slot(f fact) token {
	id := func(f fact) int {
		if id := m.vocabulary.ID(m.lexicon.slotName(f)); id != nn.Unknown {
			return id
		}
		f.Value = ""
		return m.vocabulary.ID(m.lexicon.slotName(f))
	}
	bare := id(fact{Tuple: f.Tuple})
	return token{ID: cmp.Or(id(f), bare), Text: f.Value, Type: f.Type, Slot: bare, Rank: f.rank, Depth: f.depth}
}

func (m *model) word(word string) token {
	if corpus.IsNumber(word) || m.lexicon.isValue(word) {
		return token{ID: anyValue, Text: word, Stale: true}
	}
	folded := fold(word)
	return token{ID: m.vocabulary.ID(plainArticle(folded)), Text: word, Cue: m.cues[folded], Stale: m.lexicon.paraphrases[folded]}
}

// template takes a sentence apart, given the fact that each word states. It is to be about the record x.
func (m *model) template(s corpus.Sentence, stated []*fact, x corpus.Record) (t template) {
	isName := func(at int) bool {
		return 0 <= at && at < len(s) && stated[at] != nil && m.lexicon.names(stated[at].Type)
	}
	for at, word := range s {
		switch f, inside := stated[at], m.lexicon.inside(word); {
		// A capitalised word after a name is taken for part of it, and so is another name.
		case f == nil && inside != fold(inside) && utf8.RuneCountInString(inside) > 1 && isName(at-1):
		case isName(at) && isName(at+1) && stated[at+1].Type == f.Type:
		case f == nil:
			w := m.word(word)
			if tupleOf(x, word) != none { // A word that is not known for anything else would seem to state that tuple.
				w.Stale = w.Stale || w.ID == nn.Unknown
			} else if m.lexicon.isIdiom(s, at) {
				w.Stale = false
			}
			t = append(t, w)
		default:
			t = append(t, m.slot(*f))
		}
	}
	return t
}

// ids has a boundary at each end, so the token at a place has the id at the next.
func (t template) ids() []int {
	ids := append(make([]int, 0, len(t)+2), boundary)
	for _, w := range t {
		ids = append(ids, w.ID)
	}
	return append(ids, boundary)
}
