package spec

import (
	"slices"
	"strings"
)

// innerKey is the setting that holds a program's own. A spec reaches one of those as
// settings.alpha, and as alpha once the system has it.
const innerKey = "settings"

// inner returns the path below innerKey that a key names, as in optimiser.rate.
func inner(key string) (path string, ok bool) { return strings.CutPrefix(key, innerKey+".") }

// takes says whether a system has a setting, which may be written as settings.alpha.
func (d *draft) takes(key string) bool {
	if _, isInner := inner(key); isInner {
		key = innerKey
	}
	return hasSetting(d.method, key)
}

// fullKey turns alpha into settings.alpha, if that is where the system has it.
func (d *draft) fullKey(key string) string {
	full := innerKey + "." + key
	has := func(a assignment) bool { return a.key == full || a.key == innerKey && a.value.index(key) >= 0 }
	if d.method.New != nil && slices.ContainsFunc(d.assignments, has) && !d.takes(key) {
		return full
	}
	return key
}

// setInner gives a flag's value to the programs that have its key. A method's setting of that name has the first claim.
func (l *loader) setInner(f field) (found bool) {
	if slices.ContainsFunc(l.drafts, func(d *draft) bool { return d.takes(f.key) }) {
		return false
	}
	for _, d := range l.drafts {
		if d.fullKey(f.key) != f.key {
			d.assign(assignment{field: f})
			found = true
		}
	}
	return found
}

// index finds a key of a map.
func (n node) index(key string) int {
	return slices.IndexFunc(n.fields, func(f field) bool { return f.key == key })
}

// withPath returns a map that has a value at a path, and keeps its other keys.
func (n node) withPath(path string, value field) node {
	key, rest, deeper := strings.Cut(path, ".")
	i := n.index(key)
	if n.kind, n.fields = mapNode, slices.Clone(n.fields); i < 0 {
		i, n.fields = len(n.fields), append(n.fields, field{at: value.at, key: key})
	}
	if deeper {
		value.value = n.fields[i].value.withPath(rest, value)
	}
	n.fields[i].value = value.value
	return n
}

// outer turns a change to an inner key into one of all the program's settings.
func (e Entry) outer(change field) field {
	path, ok := inner(change.key)
	if !ok {
		return change
	}
	var settings node
	for _, earlier := range e.changes {
		if earlier.key == innerKey {
			settings = earlier.value
		}
	}
	return field{change.at, innerKey, settings.withPath(path, change)}
}

// sweptFields reads {settings: {alpha: [1, 2]}} as {settings.alpha: [1, 2]}.
func sweptFields(f field) (all []field) {
	if !strings.HasPrefix(f.key+".", innerKey+".") || len(f.value.fields) == 0 {
		return []field{f}
	}
	for _, below := range f.value.fields {
		below.key = f.key + "." + below.key
		all = append(all, sweptFields(below)...)
	}
	return all
}
