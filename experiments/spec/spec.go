package spec

import (
	"encoding/json"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/experiments"
)

// Limits on a spec, so that a slip gets a quick refusal.
const (
	maxBytes   = 64 << 10
	maxValues  = 10_000 // in one file, aliases expanded
	maxNesting = 32
	maxExtends = 8
	maxSeeds   = 100
	maxEntries = 2_000 // sweeps expanded
)

// Human names the row of human sentences, which the harness adds to every table.
const Human = "human"

// Auto asks for the fastest precision that the machine has. Planning settles it,
// so no system ever sees it.
const Auto experiments.Precision = "auto"

// A Spec is an experiment, checked and with all that it names looked up.
type Spec struct {
	Name, Title string
	// Source is the absolute path of its file, or a shipped spec's name.
	Source string
	// Overridden says that it is not run as it is written.
	Overridden bool
	Datasets   []datasets.Source
	// TestSample is how many test instances of each dataset are used, or 0 for all.
	TestSample int
	// Vectors is nil unless the spec names a file of word vectors.
	Vectors *corpus.WordVectors
	Seeds   []uint64
	// Seedings are added by a command, not by a file.
	Seedings []Seeding
	// Columns is empty where each dataset reports its usual scores.
	Columns   []Column
	Precision experiments.Precision
	Systems   []Entry
	// Published holds the figures that the spec asks to show beside its own.
	Published []Figure
	// Caveats says how our setting differs from that of those figures.
	Caveats []Caveat
	Claims  []Claim
	// Study is nil unless the spec declares one.
	Study *Study
}

// An Entry is one system of a spec, or one point of a system's sweep.
type Entry struct {
	Name string
	// Family is the name without the level and the swept settings.
	Family string
	Block  string
	Method experiments.Method
	// Settings holds every setting, defaults included.
	Settings json.RawMessage
	Swept    []Setting
	// Departures says how those settings differ from the design in the method's paper.
	Departures []string
	// Control, if not empty, is asked of every test input. Entries that differ in
	// nothing else share one training.
	Control corpus.Control
	// OneDraw marks a single run of a system that may be random.
	OneDraw bool
	// Points is nil unless the entry stands for the best of them on dev. It then has the first one's settings.
	Points []Entry

	at       string
	datasets []string // empty for all
	changes  []field
	size     *experiments.Size // of the dataset that it is settled for
}

// A Setting is the value that a sweep gives to one key.
type Setting struct {
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
}

// New returns the system with its settings. Each run gets its own.
func (e Entry) New() experiments.System {
	system, _ := configure(e.Method, e.changes, true) // Loading the spec has shown that this works.
	if sizer, ok := system.(experiments.Sizer); ok && e.size != nil {
		sizer.SizeFor(*e.size)
	}
	return system
}

// For returns the entry with the defaults that follow a dataset's size.
func (e Entry) For(size func() experiments.Size) Entry {
	if e.Method.New == nil {
		return e
	}
	if _, ok := e.Method.New().(experiments.Sizer); ok {
		e.size = new(size())
		e.Settings, _ = json.Marshal(e.New()) // Loading the spec has shown that this works.
	}
	return e
}

// Written is Settings with paths as they were written, and so the same wherever the spec lies.
func (e Entry) Written() json.RawMessage {
	system, _ := configure(e.Method, e.changes, false)
	written, _ := json.Marshal(system) // Loading the spec has shown that these work.
	return written
}

// RunsOn says whether the entry is a row of a dataset's table.
func (e Entry) RunsOn(dataset string) bool {
	return len(e.datasets) == 0 || slices.Contains(e.datasets, dataset)
}

// Select returns the names of the entries that have one of the given names or
// families.
func (s *Spec) Select(names []string) ([]string, error) {
	families := []string{Human}
	var selected []string
	for _, e := range s.Systems {
		families = append(families, e.Family)
		if slices.Contains(names, e.Name) || slices.Contains(names, e.Family) {
			selected = append(selected, e.Name)
		}
	}
	for _, name := range names {
		if !slices.Contains(families, name) && !slices.Contains(selected, name) {
			return nil, unknown("system", name, slices.Compact(families))
		}
	}
	return append(selected, Human), nil
}
