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

// fullKey returns the key by which a system takes a setting, and whether it does.
func (d *draft) fullKey(key string) (string, bool) {
	if _, isInner := inner(key); isInner {
		return key, hasSetting(d.method, innerKey)
	}
	if hasSetting(d.method, key) {
		return key, true
	}
	full := innerKey + "." + key
	if slices.ContainsFunc(d.assignments, func(a assignment) bool { return a.key == full || a.key == innerKey && a.value.index(key) >= 0 }) {
		return full, true
	}
	return key, false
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
