package formal

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/decode"
	"github.com/ctrltext/ctrltext/models/reward"
	"github.com/ctrltext/ctrltext/models/synonyms"
	"github.com/ctrltext/ctrltext/nn"
)

// An Example is the poster's ⟨X, Y, c⟩.
type Example struct {
	X, Y  corpus.Sentence
	Level corpus.Control
}

// counted is the most characters that the network tells apart.
const counted = 31

// A source is an input, and how far its output has come.
type source struct {
	tokens corpus.Sentence
	ids    []int // as they are copied
	banned []int // from the generator, which thus has no work where a word is copied
	start  int   // its first row in the batch

	control       int
	needs, allows int // characters that the output must and may still gain
}

// write notes that a token takes the place of the source's at a step.
func (s *source) write(step int, token string) {
	if step < len(s.tokens) && s.control > 0 {
		gain := utf8.RuneCountInString(token) - utf8.RuneCountInString(s.tokens[step])
		s.needs, s.allows = s.needs-gain, s.allows-gain
	}
}

// A batch is what the network's graphs read.
type batch struct {
	vocabulary       Vocabulary
	copies           bool // The network has a pointer.
	each             []source
	sources, lengths nn.Tokens

	// These have a row for each of the decoder's steps.
	inputs                          nn.Tokens
	controls, needs, allows, places nn.Tokens
	targets                         []nn.Target
}

func (n *Network) newBatch() *batch {
	return &batch{vocabulary: n.vocabulary, copies: n.additions.has(pointer)}
}

// ids numbers a sentence that is written from x.
func (b *batch) ids(s, x corpus.Sentence) []int {
	if !b.copies {
		x = nil
	}
	return b.vocabulary.IDs(s, x)
}

func (b *batch) setSources(examples []Example) {
	b.each = b.each[:0]
	b.sources.Reset()
	b.lengths.Reset()
	for _, e := range examples {
		s := source{tokens: e.X, ids: b.ids(e.X, e.X), start: len(b.sources.IDs), control: reward.Rank(e.Level)}
		if b.copies {
			s.banned = b.vocabulary.Known(s.ids...)
		}
		s.banned = append(s.banned, nn.Unknown, decode.Start)
		switch size := reward.SizeOf(e.X); e.Level {
		case reward.Mid:
			s.needs, s.allows = size.Needs(1), size.Needs(2)-1
		case reward.High:
			s.needs, s.allows = size.Needs(2), 1<<20
		}
		b.each = append(b.each, s)
		b.sources.Add(b.vocabulary.Known(s.ids...)...)
		for i, token := range e.X {
			// Names and numbers are read as unknown, whatever else they could mean.
			if b.copies && (synonyms.IsName(e.X, i) || strings.ContainsFunc(token, unicode.IsDigit)) {
				b.sources.IDs[s.start+i] = nn.Unknown
			}
			b.lengths.Add(min(utf8.RuneCountInString(token), counted))
		}
		b.lengths.Add(0)
	}
}

func (b *batch) resetSteps() {
	for _, t := range []*nn.Tokens{&b.controls, &b.needs, &b.allows, &b.places} {
		t.Reset()
	}
}

// addStep adds what the decoder reads at one step, besides its last word.
func (b *batch) addStep(s *source, step int) {
	b.controls.Add(s.control)
	b.needs.Add(min(max(s.needs, 0), counted))
	place := s.start + min(step, len(s.tokens))
	b.allows.Add(min(b.lengths.IDs[place]+max(s.allows, 0), counted)) // the longest word that fits
	b.places.Add(place)
}

// mustCopy says that a control is not to be met by replacing an unknown word, or by
// adding words.
func (b *batch) mustCopy(s *source, step int) bool {
	return s.control > 0 && (step >= len(s.tokens) || b.sources.IDs[s.start+step] == nn.Unknown)
}

// set readies the batch for training, with a weight for each word.
func (b *batch) set(examples []Example, weight float32) {
	b.setSources(examples)
	b.resetSteps()
	b.inputs.Reset()
	b.targets = b.targets[:0]
	for i, e := range examples {
		s, ids := &b.each[i], b.ids(e.Y, e.X)
		b.inputs.Add(b.vocabulary.Shifted(ids)...)
		for step, id := range ids {
			b.addStep(s, step)
			target := nn.Target{Word: id, Weight: weight, Banned: s.banned, Copyable: s.ids}
			if id == nn.Unknown { // It can be neither generated nor copied.
				target.Weight = 0
			}
			b.targets = append(b.targets, target)
			if step < len(e.Y) {
				s.write(step, e.Y[step])
			}
		}
	}
}
