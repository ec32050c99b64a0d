package editor

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/nn"
)

// These are in nats.
const (
	slotExcuse = 6  // the most surprise that a reference can excuse at a value or at its end
	staleCost  = 12 // of keeping a number, for each nat of doubt that it is no value
	properCost = 6  // of keeping a name that no record lists, such as a day or an arena
	claimCost  = 12 // of keeping a claim that x gives no grounds for
)

// A part is one word of the reference, or its end.
type part struct {
	spellings []spelling // the words that may stand for it
	typ       string     // if it is a value, whose place a fact may take
	again     bool       // whether that value came before
	risk      float64    // the cost of keeping it
	excuse    float64    // the writer's surprise at finding it there
}

// A spelling is a word as the output has it and as the writer reads it.
type spelling struct {
	word   string
	token  token
	cue    string // the type that it is a cue for, if any
	column int    // among the surprises that a beam asks for
}

func (m *model) spell(word string) spelling {
	return spelling{word: word, token: m.writer.word(word), cue: m.habits.cues[fold(word)]}
}

// isProper reports whether a word has one capital, and training hardly spells it without.
func (m *model) isProper(word string) bool {
	initial, size := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(initial) && word[size:] == fold(word[size:]) && m.writer.word(fold(word)).vague()
}

// A reader takes references apart.
type reader struct {
	*model
	// standIns are, for each type, the values that mostly serve as plain words, as
	// "restaurant" does. They can stand for a value that the record lacks.
	standIns map[string][]spelling
	batch    *batch
	graph    *nn.Graph
	logits   *nn.Node
}

func newReader(m *model) *reader {
	r := &reader{model: m, standIns: map[string][]spelling{}, batch: &batch{writer: m.writer}, graph: nn.NewGraph(m.writer.engine)}
	r.logits = m.writer.output.Apply(r.graph, r.batch.states(r.graph, r.batch.memory(r.graph)))
	for id := range m.writer.vocabulary.Len() {
		word := m.writer.vocabulary.Token(id)
		if typ := m.lexicon.types[word]; typ != "" && !m.lexicon.names(typ) && !m.lexicon.statesFact(word) {
			r.standIns[typ] = append(r.standIns[typ], m.spell(word))
		}
	}
	return r
}

func (r *reader) read(inputs []corpus.Input) ([][]part, error) {
	var references []corpus.Sentence
	for _, in := range inputs {
		references = append(references, in.Reference)
	}
	taggings, err := r.tagger.tag(references)
	if err != nil {
		return nil, err
	}
	r.batch.reset()
	var targets [][]int
	all := make([][]part, len(references))
	for i, s := range references {
		t := r.guess(s, taggings[i])
		all[i] = r.split(t, taggings[i], inputs[i].Record)
		for _, id := range r.batch.addSentence(r.writer.tokens(t)) {
			targets = append(targets, []int{id})
		}
	}
	_, choices, err := r.writer.predict(r.graph, r.logits, 1, targets)
	if err != nil {
		return nil, err
	}
	for i, span := range r.batch.words.Spans {
		for at, row := range span.Rows() {
			all[i][at].excuse = min(all[i][at].excuse, r.writer.surprise(choices[row][0]))
		}
	}
	return all, nil
}

// guess returns the template of y′, without knowing x′.
func (r *reader) guess(s corpus.Sentence, tags tagging) template {
	var x corpus.Record
	var places []int
	for at, word := range s {
		typ, p := r.tagger.likeliest(tags[at])
		if r.lexicon.isValue(word) || p > 0.5 && (corpus.IsNumber(word) || r.lexicon.types[fold(word)] != "") {
			x, places = append(x, corpus.Tuple{Type: typ, Value: word}), append(places, at)
		}
	}
	r.attribute(x)
	t, roles := template{s, make([]*slot, len(s))}, roles(x)
	for i, at := range places {
		t.slots[at] = &slot{x[i], roles[x[i].Entity], r.lexicon.shape(s[at])}
	}
	return t
}

// attribute guesses the entity of each tuple: the first name that is of the right kind
// and lacks such a fact, counting back from the tuple if its type follows names.
func (m *model) attribute(x corpus.Record) {
	l, taken := m.lexicon, map[[2]string]bool{}
	for i, t := range x {
		if l.names(t.Type) {
			x[i].Entity = t.Value
			continue
		}
		near := slices.Clone(x)
		if m.habits.follows[t.Type] {
			slices.Reverse(near[:i])
		}
		if at := slices.IndexFunc(near, func(name corpus.Tuple) bool {
			return name.Type == l.kinds[t.Type] && !taken[[2]string{name.Value, t.Type}]
		}); at != none {
			x[i].Entity, taken[[2]string{near[at].Value, t.Type}] = near[at].Value, true
		}
	}
}

// split returns the parts of a reference, each with the most that it can excuse.
func (r *reader) split(t template, tags tagging, x corpus.Record) (parts []part) {
	pairs, traits := r.lexicon.pairs(t.sentence), r.lexicon.traits(x)
	for at, word := range t.sentence {
		var p part
		switch s := t.slots[at]; {
		case corpus.IsNumber(word):
			typ, typed := r.tagger.likeliest(tags[at])
			p = part{typ: typ, risk: -staleCost * math.Log(1-typed+1e-9), excuse: slotExcuse}
			if tupleOf(x, word) == none { // or it would seem to state a tuple twice
				p.spellings = []spelling{r.spell(word)}
			}
		case s != nil:
			p = part{spellings: slices.Clone(r.standIns[s.Type]), typ: s.Type, again: slices.Contains(t.sentence[:at], word), excuse: slotExcuse}
		case !r.lexicon.statesFact(word): // A word is excused for being rare, but not for being out of place.
			p = part{spellings: r.spellings(word), typ: r.lexicon.types[fold(word)], excuse: r.lexicon.rarity(word)}
			if r.habits.claims.groundless(pairs[at], traits) {
				p.risk = claimCost
			} else if r.isProper(word) {
				p.risk = properCost
			}
		}
		parts = append(parts, p)
	}
	return append(parts, part{spellings: []spelling{{token: token{id: boundary}}}, excuse: slotExcuse})
}

// spellings lets a word gain or lose the capital that starts a sentence.
func (r *reader) spellings(word string) []spelling {
	initial, size := utf8.DecodeRuneInString(word)
	flipped := unicode.ToUpper(initial)
	if flipped == initial {
		flipped = unicode.ToLower(initial)
	}
	own, other := r.spell(word), r.spell(string(flipped)+word[size:])
	if flipped == initial || own.token.vague() || other.token.vague() {
		return []spelling{own}
	}
	return []spelling{own, other}
}
