package spec

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
)

// fitted returns the value with the text as written wherever t has a string, since YAML
// would make numbers of words such as 000100 and 1.10.
func (n node) fitted(t reflect.Type) node {
	n.items, n.fields = slices.Clone(n.items), slices.Clone(n.fields)
	switch t.Kind() {
	case reflect.Pointer:
		return n.fitted(t.Elem())
	case reflect.String:
		if n.text != "" {
			n.kind, n.scalar = scalarNode, quote(n.text)
		}
	case reflect.Slice, reflect.Array, reflect.Map:
		for i, item := range n.items {
			n.items[i] = item.fitted(t.Elem())
		}
		for i, f := range n.fields {
			n.fields[i].value = f.value.fitted(t.Elem())
		}
	case reflect.Struct:
		for _, member := range reflect.VisibleFields(t) {
			tag, _, _ := strings.Cut(member.Tag.Get("json"), ",")
			for i, f := range n.fields {
				if member.IsExported() && strings.EqualFold(f.key, cmp.Or(tag, member.Name)) {
					n.fields[i].value = f.value.fitted(member.Type)
				}
			}
		}
	}
	return n
}
