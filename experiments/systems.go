package experiments

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
)

// A Leveled system is asked for some levels unless its spec lists others.
type Leveled interface {
	Levels() []corpus.Level
}

// A draft is a system whose settings may still be overridden.
type draft struct {
	at          string
	name, block string
	method      Method
	datasets    []corpus.Info
	levels      []corpus.Level
	assignments []assignment // later ones win
}

// An assignment gives a setting one value or, if it is swept, a list of them.
type assignment struct {
	field
	swept bool
}

var systemKeys = []string{"name", "use", "with", "sweep", "block", "datasets", "levels"}

// readSystems adds new systems, and changes the inherited ones of the same name.
func (l *loader) readSystems(n node) error {
	items, err := n.list()
	if err != nil {
		return err
	}
	var seen []*draft
	for _, item := range items {
		keys, err := systemFields(item)
		if err != nil {
			return err
		}
		d, err := l.draftFor(item, keys)
		if err != nil {
			return err
		}
		if slices.Contains(seen, d) {
			return item.errorf(`two systems are named %q; give each its own "name"`, d.name)
		}
		seen = append(seen, d)
		if err := d.update(keys, l.listedDataset); err != nil {
			return err
		}
	}
	return nil
}

func systemFields(n node) (map[string]node, error) {
	if n.kind != mapNode {
		return nil, n.errorf("expected a system, such as {use: rule}")
	}
	keys := map[string]node{}
	for _, f := range n.fields {
		if !slices.Contains(systemKeys, f.key) {
			return nil, f.unknown("key", systemKeys)
		}
		keys[f.key] = f.value
	}
	return keys, nil
}

func (l *loader) draftFor(item node, keys map[string]node) (*draft, error) {
	var (
		method Method
		name   string
		err    error
	)
	use, hasUse := keys["use"]
	if hasUse {
		if method, err = named(l.catalog.Method)(use); err != nil {
			return nil, err
		}
	}
	if n, ok := keys["name"]; ok {
		if name, err = n.label(); err != nil {
			return nil, err
		}
	}
	name = cmp.Or(name, method.Name)
	if i := slices.IndexFunc(l.drafts, func(d *draft) bool { return d.name == name }); i >= 0 {
		d := l.drafts[i]
		if hasUse && d.method.Name != method.Name {
			return nil, use.errorf("the system %q already uses %s; choose another name", name, d.method.Name)
		}
		d.at = item.at
		return d, nil
	}
	if !hasUse {
		return nil, item.errorf(`a new system needs "use"`)
	}
	if name == Human {
		return nil, item.errorf("the name %q is kept for the human sentences, which every table has", Human)
	}
	d := &draft{at: item.at, name: name, method: method}
	if leveled, ok := method.New().(Leveled); ok {
		d.levels = leveled.Levels()
	}
	for _, f := range l.common {
		d.offer(f)
	}
	l.drafts = append(l.drafts, d)
	return d, nil
}

func (d *draft) update(keys map[string]node, dataset func(node) (corpus.Info, error)) (err error) {
	if n, ok := keys["block"]; ok {
		if d.block, err = n.label(); err != nil {
			return err
		}
	}
	if n, ok := keys["datasets"]; ok {
		if d.datasets, err = distinct(n, dataset); err != nil {
			return err
		}
	}
	if n, ok := keys["levels"]; ok {
		if d.levels, err = distinct(n, named(findLevel)); err != nil {
			return err
		}
	}
	for _, key := range []string{"with", "sweep"} {
		fields, err := keys[key].mapping()
		if err != nil {
			return err
		}
		for _, f := range fields {
			d.assign(assignment{f, key == "sweep"})
		}
	}
	return nil
}

func findLevel(name string) (corpus.Level, error) {
	return find("level", name, corpus.Levels(), func(l corpus.Level) string { return string(l) })
}

// assign gives a setting a value, which ends any earlier sweep of it.
func (d *draft) assign(a assignment) {
	d.assignments = slices.DeleteFunc(d.assignments, func(old assignment) bool { return old.swept && old.key == a.key })
	d.assignments = append(d.assignments, a)
}

// offer assigns a setting if the system has it.
func (d *draft) offer(f field) {
	if hasSetting(d.method, f.key) {
		d.assign(assignment{field: f})
	}
}

// expand returns an entry for each combination of level and swept values, up to limit.
func (d *draft) expand(limit int) ([]Entry, error) {
	tooMany := fmt.Errorf("%s: the spec has more than %d systems, counting each point of a sweep", d.at, maxEntries)
	entries := d.atLevels()
	if len(entries) > limit {
		return nil, tooMany
	}
	for _, a := range d.assignments {
		values := []node{a.value}
		if a.swept {
			var err error
			if values, err = a.value.list(); err != nil {
				return nil, err
			}
		}
		if len(entries)*len(values) > limit {
			return nil, tooMany
		}
		var next []Entry
		for _, e := range entries {
			for _, value := range values {
				next = append(next, e.with(field{a.at, a.key, value}, a.swept))
			}
		}
		entries = next
	}
	for i := range entries {
		if err := entries[i].resolve(d.at); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func (d *draft) atLevels() (entries []Entry) {
	e := Entry{Name: d.name, Family: d.name, Block: d.block, Method: d.method, datasets: d.datasets}
	if len(d.levels) == 0 {
		return []Entry{e}
	}
	for _, e.Level = range d.levels {
		e.Name = d.name + "/" + string(e.Level)
		entries = append(entries, e)
	}
	return entries
}

func (e Entry) with(change field, swept bool) Entry {
	e.changes = append(slices.Clip(e.changes), change)
	if swept {
		e.Name += fmt.Sprintf(" %s=%s", change.key, change.value)
		e.Swept = append(slices.Clip(e.Swept), Setting{change.key, change.value.json()})
	}
	return e
}

// resolve checks the entry's settings and records them in full.
func (e *Entry) resolve(at string) error {
	system, err := configure(e.Method, e.changes)
	if err != nil {
		return err
	}
	if d, ok := system.(Declarer); ok {
		e.Method.Deterministic, e.Method.NeedsReferenceRecord = d.Declare()
	}
	if v, ok := system.(Validator); ok {
		err = v.Validate()
	}
	if err == nil {
		e.Settings, err = json.Marshal(system)
	}
	if err != nil {
		return fmt.Errorf("%s: system %s: %w", at, e.Name, err)
	}
	return nil
}
