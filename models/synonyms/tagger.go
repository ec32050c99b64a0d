package synonyms

import "github.com/ctrltext/ctrltext/corpus/english/wordnet"

// A tag is a part of speech with an inflection.
type tag int

const (
	inflections = int(wordnet.Compared) + 1
	tags        = (int(wordnet.Adverb) + 1) * inflections
)

func tagOf(f wordnet.Form) tag { return tag(int(f.Class)*inflections + int(f.Inflection)) }

// A reading is a form that a word may be, and the chance that it is.
type reading struct {
	wordnet.Form
	chance float64
}

// weight is proportional to the chance of a sense. Most were never counted, and
// then their rank decides.
func weight(s *wordnet.Sense) float64 { return float64(s.Uses) + 0.5/float64(s.Rank) }

func totalWeight(senses []*wordnet.Sense) (total float64) {
	for _, s := range senses {
		total += weight(s)
	}
	return total
}

// readings returns a word's forms, with their chances out of context.
func readings(lexicon *wordnet.Lexicon, word string) (all []reading) {
	const inflectedShare = 0.3 // of a lemma's uses
	for _, form := range lexicon.Forms(word) {
		r := reading{form, totalWeight(lexicon.Senses(form.Lemma))}
		if form.Inflection != wordnet.Plain {
			r.chance *= inflectedShare
		}
		all = append(all, r)
	}
	return normalised(all)
}

func normalised(all []reading) []reading {
	total := 0.0
	for _, r := range all {
		total += r.chance
	}
	for i := range all {
		all[i].chance /= total
	}
	return all
}

// A tagger tells a word's tag from its two neighbours, by naive Bayes. It learns
// from the words of plain text that have only one likely tag.
type tagger struct {
	lexicon       *wordnet.Lexicon
	before, after map[string]*tally // by neighbour; "" is the sentence's edge
	all           tally
}

type tally struct {
	byTag [tags]float32
	total float32
}

func (t *tally) add(tag tag) { t.byTag[tag], t.total = t.byTag[tag]+1, t.total+1 }

func newTagger(lexicon *wordnet.Lexicon, text [][]string, counts map[string]int) *tagger {
	const sure = 0.9
	certain := map[string]tag{}
	for word := range counts {
		for _, r := range readings(lexicon, word) {
			if r.chance >= sure && !functionWords[word] {
				certain[word] = tagOf(r.Form)
			}
		}
	}
	t := &tagger{lexicon: lexicon, before: map[string]*tally{}, after: map[string]*tally{}}
	count := func(tallies map[string]*tally, neighbour string, tag tag) {
		if tallies[neighbour] == nil {
			tallies[neighbour] = &tally{}
		}
		tallies[neighbour].add(tag)
	}
	for _, words := range text {
		for i, word := range words {
			if tag, ok := certain[word]; ok {
				t.all.add(tag)
				count(t.before, at(words, i-1), tag)
				count(t.after, at(words, i+1), tag)
			}
		}
	}
	return t
}

// at returns a word, or "" outside the sentence.
func at(words []string, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i]
}

// lift is how much likelier a neighbour makes a tag.
func (t *tagger) lift(neighbour *tally, tag tag) float64 {
	const doubt = 10 // imagined counts, spread as the tags are overall
	if neighbour == nil {
		return 1
	}
	usual := (t.all.byTag[tag] + 1) / (t.all.total + 1)
	return float64((neighbour.byTag[tag] + doubt*usual) / (neighbour.total + doubt) / usual)
}

// read returns the likeliest reading of word i. Its chance is 0 if there is none.
func (t *tagger) read(words []string, i int) (best reading) {
	all := readings(t.lexicon, words[i])
	for j, r := range all {
		all[j].chance *= t.lift(t.before[at(words, i-1)], tagOf(r.Form)) * t.lift(t.after[at(words, i+1)], tagOf(r.Form))
	}
	for _, r := range normalised(all) {
		if r.chance > best.chance {
			best = r
		}
	}
	return best
}
