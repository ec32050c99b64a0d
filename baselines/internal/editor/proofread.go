package editor

import "github.com/ctrltext/ctrltext/corpus"

// proofread reads whole each draft that seems finished, since one edit can spoil what another has left.
// The filler must find nothing missing at a new join, and the tagger must take each value for what it is.
func (s *searcher) proofread(beams []*beam) error {
	type proof struct {
		*beam
		draft draft
		joins []gap
	}
	var proofs []proof
	var sentences []corpus.Sentence
	s.filler.reset()
	for _, b := range beams {
		for _, d := range b.finished {
			if b.total(d) < b.total(b.best) {
				p := proof{b, *d, b.reference.joinsOf(d.template)}
				s.filler.add(d.ids(), p.joins)
				proofs, sentences = append(proofs, p), append(sentences, b.words(d))
			}
		}
		b.finished = b.finished[:0]
	}
	if proofs == nil {
		return nil
	}
	taggings, err := s.tagger.tag(sentences)
	if err == nil {
		err = s.filler.run(s.graph)
	}
	if err != nil {
		return err
	}
	nothing := s.chances(s.logits.Value(), []option{{}})
	for i, p := range proofs {
		weigh := func(chance float32) {
			doubt := doubtOf(chance, p.Caution)
			p.draft.proof += doubt * doubt
		}
		for range p.joins {
			weigh(nothing[0][1].P)
			nothing = nothing[1:]
		}
		for at, w := range p.draft.template {
			if w.isSlot() {
				weigh(s.tagger.chance(taggings[i][at], w.Type))
			}
		}
		if p.total(&p.draft) < p.total(p.best) {
			p.best = &p.draft
		}
	}
	return nil
}
