package corpus

import "slices"

// A Repair is one way in which a dataset differs from the files it was read from.
type Repair struct {
	Split  string `json:"split"`
	Action Action `json:"action"`
	Count  int    `json:"count"` // instances
	Reason string `json:"reason"`
}

// An Action is what a Repair does to an instance.
type Action string

// The actions of repairs.
const (
	Dropped  Action = "dropped"
	Replaced Action = "reference replaced"
	Rebuilt  Action = "reference rebuilt"
)

// A repairer mends a training split in place, and says what it did.
type repairer func(train []Instance) ([]Instance, []Repair)

func asReleased(train []Instance) ([]Instance, []Repair) { return train, nil }

// rebuildReferences mends a split that has no references and lacks some
// sentences. Each x′ was retrieved from this split, so its sentence is there.
func rebuildReferences(train []Instance) ([]Instance, []Repair) {
	released := len(train)
	train = slices.DeleteFunc(train, func(in Instance) bool { return in.Sentence == nil })
	whole := len(train)
	sentences := sentencesByRecord(train)
	for i := range train {
		train[i].Reference = sentences[pairKey(train[i].ReferenceRecord, nil)]
	}
	train = slices.DeleteFunc(train, func(in Instance) bool { return in.Reference == nil })
	return train, []Repair{
		{"train", Dropped, released - whole, "the released file of sentences is cut off before theirs"},
		{"train", Dropped, whole - len(train), "no training sentence that is left has their reference's record"},
		{"train", Rebuilt, len(train), "y′ is the first training sentence whose record is x′"},
	}
}

// closeLeak replaces each reference that is not a training sentence. Those come
// from the dev and test splits, and Eq. 3 would train on them. No instance is
// dropped, so the pairs (x, y) stay those of the release.
func closeLeak(train []Instance) ([]Instance, []Repair) {
	known := make(map[string]bool, len(train))
	for _, in := range train {
		known[pairKey(nil, in.Sentence)] = true
	}
	sentences := sentencesByRecord(train)
	var exact, nearest int
	for i := range train {
		in := &train[i]
		if known[pairKey(nil, in.Reference)] {
			continue
		}
		if y, ok := sentences[pairKey(in.ReferenceRecord, nil)]; ok {
			in.Reference = y
			exact++
			continue
		}
		like := mostSimilar(in.ReferenceRecord, standIns(*in, train))
		in.ReferenceRecord, in.Reference = like.Record, like.Sentence
		nearest++
	}
	return train, []Repair{
		{"train", Replaced, exact, "y′ leaked a dev or test answer; it is now the first training sentence whose record is x′"},
		{"train", Replaced, nearest, "y′ leaked a dev or test answer, and no training record is x′; both are now those of the most similar training pair"},
	}
}

// standIns returns the training pairs that could replace an instance's reference.
// Keeping to the types of x′, where some pair has them, keeps the same edits needed.
func standIns(in Instance, train []Instance) []Instance {
	var alike []Instance
	for _, c := range train {
		sameTypes := slices.EqualFunc(c.Record, in.ReferenceRecord, func(a, b Tuple) bool { return a.Type == b.Type })
		if sameTypes && !slices.Equal(c.Record, in.Record) {
			alike = append(alike, c)
		}
	}
	if alike != nil {
		return alike
	}
	return slices.DeleteFunc(slices.Clone(train), func(c Instance) bool { return slices.Equal(c.Record, in.Record) })
}

// sentencesByRecord maps the key of each record to its first sentence.
func sentencesByRecord(instances []Instance) map[string]Sentence {
	sentences := make(map[string]Sentence, len(instances))
	for _, in := range slices.Backward(instances) {
		sentences[pairKey(in.Record, nil)] = in.Sentence
	}
	return sentences
}
