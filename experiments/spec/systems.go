package spec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/experiments"
)

// A draft is a system whose settings may still be overridden.
type draft struct {
	at          string
	name, block string
	method      experiments.Method
	datasets    []string
	controls    []corpus.Control // nil unless the spec gives them
	assignments []assignment     // later ones win
	selects     bool             // on dev
}

// An assignment gives a setting one value or, if it is swept, a list of them.
type assignment struct {
	field
	swept bool
}

// readSystems adds new systems, and changes the inherited ones of the same name.
func (l *loader) readSystems(n node) error {
	items, err := n.list()
	var seen []*draft
	for _, item := range items {
		d, err := l.readSystem(item)
		if err != nil {
			return err
		}
		if slices.Contains(seen, d) {
			return item.errorf(`two systems are named %q; give each its own "name"`, d.name)
		}
		seen = append(seen, d)
	}
	return err
}

func (l *loader) readSystem(item node) (*draft, error) {
	if item.kind != mapNode {
		return nil, item.errorf("expected a system, such as {use: rule}")
	}
	// These two keys say which system the others change.
	var given draft
	who := []reader{into("name", &given.name, node.label), into("use", &given.method, named(l.catalog.Method))}
	naming := item
	naming.fields = slices.DeleteFunc(slices.Clone(item.fields), func(f field) bool { return f.key != "name" && f.key != "use" })
	if err := naming.read(who...); err != nil {
		return nil, err
	}
	d, err := l.draftFor(item, cmp.Or(given.name, given.method.Name), given.method)
	settings := func(swept bool) func(node) error {
		return func(n node) error {
			fields, err := n.mapping()
			for _, f := range fields {
				if !swept {
					d.assign(assignment{field: f})
					continue
				}
				for _, f := range sweptFields(f) {
					d.assign(assignment{f, true})
				}
			}
			return err
		}
	}
	return d, cmp.Or(item.read(append(who, reader{"with", settings(false)}, reader{"sweep", settings(true)},
		into("block", &d.block, node.label), listInto("datasets", &d.datasets, l.datasetName), reader{"levels", d.setControls},
		reader{selectKey, d.setSelection})...), err)
}

// draftFor finds or adds a system. Even with an error it returns one, so that a misspelt
// key can be reported first.
func (l *loader) draftFor(item node, name string, method experiments.Method) (*draft, error) {
	d := &draft{at: item.at, name: name, method: method}
	switch i := slices.IndexFunc(l.drafts, func(d *draft) bool { return d.name == name }); {
	case i >= 0 && method.Name != "" && l.drafts[i].method.Name != method.Name:
		return d, item.errorf("the system %q already uses %s; choose another name", name, l.drafts[i].method.Name)
	case i >= 0:
		l.drafts[i].at = item.at
		return l.drafts[i], nil
	case method.Name == "":
		return d, item.errorf(`a new system needs "use"`)
	case name == Human:
		return d, item.errorf("the name %q is kept for the human sentences, which every table has", Human)
	}
	for _, f := range l.common {
		d.offer(f)
	}
	l.drafts = append(l.drafts, d)
	return d, nil
}

func (d *draft) setControls(n node) (err error) {
	d.controls, err = distinct(n, func(n node) (corpus.Control, error) {
		name, err := n.label()
		return corpus.Control(name), err
	})
	if d.method.ReadyMade && len(d.controls) > 1 {
		return n.errorf("ready-made sentences answer one level; give each level a system and a file of its own")
	}
	return err
}

// assign gives a setting a value, which ends any earlier sweep of it.
func (d *draft) assign(a assignment) {
	a.key = d.fullKey(a.key)
	d.assignments = slices.DeleteFunc(d.assignments, func(old assignment) bool { return old.swept && strings.HasPrefix(old.key+".", a.key+".") })
	d.assignments = append(d.assignments, a)
}

// offer assigns a setting if the system has it.
func (d *draft) offer(f field) {
	if d.takes(f.key) {
		d.assign(assignment{field: f})
	}
}

// expand returns an entry for each combination of level and swept values, up to limit.
func (d *draft) expand(on []datasets.Source, limit int) ([]Entry, error) {
	tooMany := fmt.Errorf("%s: the spec has more than %d systems, counting each point of a sweep", d.at, maxEntries)
	entries := d.atControls(on)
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
		if err := entries[i].resolve(); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// atControls asks for the levels that the method is made for, unless the spec or all the inputs ask for their own.
func (d *draft) atControls(on []datasets.Source) (entries []Entry) {
	e := Entry{Name: d.name, Family: d.name, Block: d.block, Method: d.method, at: d.at, datasets: d.datasets}
	controls := d.controls
	if controls == nil && slices.ContainsFunc(on, func(data datasets.Source) bool { return e.RunsOn(data.Name) && !data.OwnControls }) {
		controls = d.method.Needs.Controls
	}
	if len(controls) == 0 {
		return []Entry{e}
	}
	for _, e.Control = range controls {
		e.Name = d.nameAt(e.Control)
		entries = append(entries, e)
	}
	return entries
}

func (d *draft) nameAt(control corpus.Control) string {
	if control == "" {
		return d.name
	}
	return d.name + "/" + string(control)
}

func (e Entry) with(change field, swept bool) Entry {
	e.changes = append(slices.Clip(e.changes), e.outer(change))
	if swept {
		change.key, _ = inner(change.key)
		value := change.value.String()
		if strings.Contains(value, "\n") { // as a prompt may
			value = string(change.value.json())
		}
		e.Name += fmt.Sprintf(" %s=%s", change.key, value)
		e.Swept = append(slices.Clip(e.Swept), Setting{change.key, change.value.json()})
	}
	return e
}

// resolve checks the entry's settings and records them in full.
func (e *Entry) resolve() error {
	system, err := configure(e.Method, e.changes, true)
	if err != nil {
		return err
	}
	e.Method = e.Method.For(system)
	if d, ok := system.(experiments.Variant); ok {
		e.Departures = d.Departures()
	}
	if d, ok := system.(interface{ IsOneDraw() bool }); ok {
		e.OneDraw = d.IsOneDraw()
	}
	if v, ok := system.(experiments.Validator); ok {
		err = v.Validate()
	}
	if err == nil {
		e.Settings, err = json.Marshal(system)
	}
	if err != nil {
		return fmt.Errorf("%s: system %s: %w", e.at, e.Name, err)
	}
	return nil
}
