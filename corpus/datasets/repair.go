package datasets

import (
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/internal/retrieve"
)

// A repairer mends a training split in place, and says what it did.
type repairer func(train []corpus.Instance) ([]corpus.Instance, []corpus.Repair)

func repaired(action corpus.Action, count int, reason string) corpus.Repair {
	return corpus.Repair{Split: "train", Action: action, Count: count, Reason: reason}
}

func asReleased(train []corpus.Instance) ([]corpus.Instance, []corpus.Repair) { return train, nil }

// rebuildReferences mends a split that has no references and lacks some
// sentences. Each x′ was retrieved from this split, so its sentence is there.
func rebuildReferences(train []corpus.Instance) ([]corpus.Instance, []corpus.Repair) {
	released := len(train)
	train = slices.DeleteFunc(train, func(in corpus.Instance) bool { return in.Sentence == nil })
	whole := len(train)
	sentences := sentencesByRecord(train)
	for i := range train {
		train[i].Reference = sentences[corpus.PairKey(train[i].ReferenceRecord, nil)]
	}
	train = slices.DeleteFunc(train, func(in corpus.Instance) bool { return in.Reference == nil })
	return train, []corpus.Repair{
		repaired(corpus.Dropped, released-whole, "the released file of sentences is cut off before theirs"),
		repaired(corpus.Dropped, whole-len(train), "no training sentence that is left has their reference's record"),
		repaired(corpus.Rebuilt, len(train), "y′ is the first training sentence whose record is x′"),
	}
}

// closeLeak replaces each reference that is not a training sentence. Those come
// from the dev and test splits, and Eq. 3 would train on them. No instance is
// dropped, so the pairs (x, y) stay those of the release.
func closeLeak(train []corpus.Instance) ([]corpus.Instance, []corpus.Repair) {
	known := make(map[string]bool, len(train))
	for _, in := range train {
		known[corpus.PairKey(nil, in.Sentence)] = true
	}
	sentences := sentencesByRecord(train)
	var exact, nearest int
	for i := range train {
		in := &train[i]
		if known[corpus.PairKey(nil, in.Reference)] {
			continue
		}
		if y, ok := sentences[corpus.PairKey(in.ReferenceRecord, nil)]; ok {
			in.Reference = y
			exact++
			continue
		}
		like := retrieve.MostSimilar(in.ReferenceRecord, standIns(*in, train))
		in.ReferenceRecord, in.Reference = like.Record, like.Sentence
		nearest++
	}
	return train, []corpus.Repair{
		repaired(corpus.Replaced, exact, "y′ leaked a dev or test answer; it is now the first training sentence whose record is x′"),
		repaired(corpus.Replaced, nearest, "y′ leaked a dev or test answer, and no training record is x′; both are now those of the most similar training pair"),
	}
}

// standIns returns the training pairs that could replace an instance's reference.
// Keeping to the types of x′, where some pair has them, keeps the same edits needed.
func standIns(in corpus.Instance, train []corpus.Instance) []corpus.Instance {
	var alike []corpus.Instance
	for _, c := range train {
		sameTypes := slices.EqualFunc(c.Record, in.ReferenceRecord, func(a, b corpus.Tuple) bool { return a.Type == b.Type })
		if sameTypes && !slices.Equal(c.Record, in.Record) {
			alike = append(alike, c)
		}
	}
	if alike != nil {
		return alike
	}
	return slices.DeleteFunc(slices.Clone(train), func(c corpus.Instance) bool { return slices.Equal(c.Record, in.Record) })
}

// sentencesByRecord maps the key of each record to its first sentence.
func sentencesByRecord(instances []corpus.Instance) map[string]corpus.Sentence {
	sentences := make(map[string]corpus.Sentence, len(instances))
	for _, in := range slices.Backward(instances) {
		sentences[corpus.PairKey(in.Record, nil)] = in.Sentence
	}
	return sentences
}
