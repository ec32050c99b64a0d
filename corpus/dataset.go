package corpus

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
)

// A Dataset is three splits of instances. It is shared between runs, so nothing
// may change it once it is loaded.
type Dataset struct {
	Info
	Train, Dev, Test []Instance
	// Hash identifies the instances of all three splits, and any Language.
	Hash string
	// PairsHash identifies the pairs (x, y) of all three splits, and TrainHash those of
	// the first. Judges learn from nothing else, so datasets that share it share them.
	PairsHash, TrainHash string
	// Language is nil unless HasLanguage.
	Language *Language
	// HeldOut returns more text like the language's. It is for metrics, and no system gets it.
	HeldOut func() []Sentence

	Repairs   []Repair
	Published *Published

	whole *Dataset // nil unless the test split is a sample
}

// Info describes a dataset without loading it.
type Info struct {
	Name  string // as specs write it
	Title string // as tables print it
	// Credit says who made the data.
	Credit string
	Task   Task
	// Labels is optional.
	Labels Labels
	// Controls lists what an input of Rewrite may ask for.
	Controls []Control
	// Goals says in words what each control, and the empty one, asks for, as in "more formal". It may be nil.
	Goals map[Control]string
	// OwnControls marks data whose test inputs each ask for one of them already.
	OwnControls bool
	// Written marks data that keeps its ordinary text beside its tokens.
	Written bool
	// HasLanguage marks data that comes with general text and a lexicon.
	HasLanguage bool
	// Generated marks sample data, which is never shown beside published figures.
	Generated bool
	// Unanswered marks data without human sentences y, so its tables have no such row.
	Unanswered bool
	// Unpaired marks data that has them for dev and test alone.
	Unpaired bool
	// Metrics names the scores that are reported unless a spec chooses others.
	Metrics []string
	// ReleasedMask is what the authors' scorer writes in place of a content token,
	// where that is more than one token.
	ReleasedMask Sentence
}

// New returns the dataset of the given splits, with its hashes. It gives the instances their ids.
func New(info Info, train, dev, test []Instance) *Dataset {
	d := &Dataset{Info: info, Train: slices.Clip(train), Dev: dev, Test: test}
	pairs, references := sha256.New(), sha256.New()
	var buf []byte
	for s, split := range d.splits() {
		for i, in := range split {
			split[i].ID = ID(Splits[s], i)
			buf = appendPair(buf[:0], in.Record, in.Sentence)
			pairs.Write(buf)
			buf = append(appendPair(buf[:0], in.ReferenceRecord, in.Reference), in.Control...)
			if info.Written {
				buf = fmt.Appendf(buf, "%q%q", in.ReferenceText, in.Answers)
			}
			references.Write(buf)
		}
		if pairs.Write([]byte{'\f'}); s == 0 {
			d.TrainHash = hex.EncodeToString(pairs.Sum(nil))
		}
	}
	d.PairsHash = hex.EncodeToString(pairs.Sum(nil))
	whole := sha256.Sum256(references.Sum(pairs.Sum(nil)))
	d.Hash = hex.EncodeToString(whole[:])
	return d
}

// ID names the instance at a position of a split, which counts from 0.
func ID(split string, position int) string { return split + "-" + strconv.Itoa(position+1) }

// With returns a copy of the dataset whose hashes also cover something that its results depend on.
func (d *Dataset) With(hash string) *Dataset {
	with := *d
	with.Hash, with.PairsHash, with.TrainHash = HashOf(d.Hash, hash), HashOf(d.PairsHash, hash), HashOf(d.TrainHash, hash)
	return &with
}

// Values returns the set of every value in any record, x or x′, of any split.
// Metrics mask these tokens. Systems must not use them, as they tell of the test
// split.
func (d *Dataset) Values() map[string]bool {
	values := map[string]bool{}
	for _, split := range d.splits() {
		for _, in := range split {
			for _, t := range in.Record {
				values[t.Value] = true
			}
			for _, t := range in.ReferenceRecord {
				values[t.Value] = true
			}
		}
	}
	return values
}

// Splits names the parts of a dataset, in the order that functions take them.
var Splits = [3]string{"train", "dev", "test"}

// Split returns one of [Splits].
func (d *Dataset) Split(name string) []Instance { return d.splits()[slices.Index(Splits[:], name)] }

func (d *Dataset) splits() [3][]Instance { return [3][]Instance{d.Train, d.Dev, d.Test} }

// appendPair appends an encoding of a record and a sentence that no other pair
// shares, since tokens hold no white space.
func appendPair(buf []byte, x Record, y Sentence) []byte {
	for _, t := range x {
		for _, field := range [...]string{t.Type, t.Value, t.Entity} {
			buf = append(append(buf, field...), ' ')
		}
	}
	buf = append(buf, '\t')
	for _, token := range y {
		buf = append(append(buf, token...), ' ')
	}
	return append(buf, '\n')
}

// PairKey is a text that no other pair has. Either part may be nil.
func PairKey(x Record, y Sentence) string {
	return string(appendPair(make([]byte, 0, 1024), x, y))
}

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

// SplitStats is one column of Table 1.
type SplitStats struct {
	Split          string  `json:"split"`
	Instances      int     `json:"instances"`
	Tokens         int     `json:"tokens"`          // in the sentences y, or else the inputs
	SentenceLength float64 `json:"sentence_length"` // mean tokens
	Types          int     `json:"types"`           // distinct data types
	RecordLength   float64 `json:"record_length"`   // mean tuples
}

// Published holds the figures that the paper prints. None of them is measured here.
type Published struct {
	Splits []SplitStats `json:"splits"` // in the order of Stats.Splits
	// Note explains where they differ from the released files.
	Note string `json:"note"`
}
