package spec

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// A node is a YAML value that remembers where it was written, so that errors
// can say so even after specs have been merged.
type node struct {
	at     string // "file:line", or the flag that gave the value
	dir    string // the absolute folder that a path written there is relative to
	kind   kind
	text   string          // a scalar as written
	scalar json.RawMessage // a scalar as JSON
	items  []node
	fields []field
}

type kind int

const (
	emptyNode kind = iota
	scalarNode
	listNode
	mapNode
)

// A field is one key of a map.
type field struct {
	at    string
	key   string
	value node
}

func (n node) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", n.at, fmt.Errorf(format, args...))
}

func (f field) unknown(kind string, choices []string) error {
	return fmt.Errorf("%s: %w", f.at, unknown(kind, f.key, choices))
}

// label returns a scalar that is fit to print on one line.
func (n node) label() (string, error) {
	if n.kind != scalarNode || strings.TrimSpace(n.text) == "" || strings.ContainsFunc(n.text, unicode.IsControl) {
		return "", n.errorf("expected one line of text")
	}
	return n.text, nil
}

// list returns at least one item. A lone scalar is a list of one.
func (n node) list() ([]node, error) {
	if n.kind == scalarNode {
		return []node{n}, nil
	}
	if len(n.items) == 0 {
		return nil, n.errorf("expected a list of at least one item")
	}
	return n.items, nil
}

// mapping returns the fields of a map, which may be empty.
func (n node) mapping() ([]field, error) {
	if n.kind != mapNode && n.kind != emptyNode {
		return nil, n.errorf(`expected "key: value" pairs`)
	}
	return n.fields, nil
}

// A reader takes the value of one key of a map.
type reader struct {
	key  string
	read func(node) error
}

// into returns the reader that converts a key's value, and stores it.
func into[T any](key string, target *T, convert func(node) (T, error)) reader {
	return reader{key, func(n node) (err error) {
		*target, err = convert(n)
		return err
	}}
}

// listInto is into for a list of distinct items.
func listInto[T any](key string, target *[]T, convert func(node) (T, error)) reader {
	return into(key, target, func(n node) ([]T, error) { return distinct(n, convert) })
}

// read hands each key of a map to its reader, in the readers' order, and refuses other keys.
func (n node) read(readers ...reader) error {
	fields, err := n.mapping()
	var keys []string
	for _, r := range readers {
		keys = append(keys, r.key)
	}
	for _, f := range fields {
		if !slices.Contains(keys, f.key) {
			return f.unknown("key", keys)
		}
	}
	for _, r := range readers {
		for _, f := range fields {
			if f.key == r.key && err == nil {
				err = r.read(f.value)
			}
		}
	}
	return err
}

// json returns the value as JSON.
func (n node) json() json.RawMessage {
	var parts [][]byte
	switch n.kind {
	case scalarNode:
		return n.scalar
	case listNode:
		for _, item := range n.items {
			parts = append(parts, item.json())
		}
		return fmt.Appendf(nil, "[%s]", bytes.Join(parts, []byte(",")))
	case mapNode:
		for _, f := range n.fields {
			parts = append(parts, fmt.Appendf(nil, "%s:%s", quote(f.key), f.value.json()))
		}
		return fmt.Appendf(nil, "{%s}", bytes.Join(parts, []byte(",")))
	default:
		return json.RawMessage("null")
	}
}

// String returns a scalar as written, and anything else as JSON.
func (n node) String() string {
	if n.kind == scalarNode {
		return n.text
	}
	return string(n.json())
}

// decode stores the value in target, by json tags, and refuses unknown keys.
func (n node) decode(target any) error {
	decoder := json.NewDecoder(bytes.NewReader(n.fitted(reflect.TypeOf(target)).json()))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(target)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("expected %s, got %s", mismatch.Type.Kind(), mismatch.Value)
	}
	return err
}

func quote(s string) json.RawMessage {
	quoted, _ := json.Marshal(s) // Strings always encode.
	return quoted
}

// distinct converts each item of a list, and refuses repeats.
func distinct[T any](n node, convert func(node) (T, error)) ([]T, error) {
	items, err := n.list()
	if err != nil {
		return nil, err
	}
	values := make([]T, len(items))
	for i, item := range items {
		if slices.ContainsFunc(items[:i], func(n node) bool { return bytes.Equal(n.json(), item.json()) }) {
			return nil, item.errorf("%s is listed twice", item)
		}
		if values[i], err = convert(item); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// named turns a look-up by name into a look-up by node.
func named[T any](lookup func(string) (T, error)) func(node) (T, error) {
	return func(n node) (T, error) {
		value, err := lookup(n.String())
		if err != nil {
			err = n.errorf("%w", err)
		}
		return value, err
	}
}

// oneOf reads one of a few words.
func oneOf(kind string, words ...string) func(node) (string, error) {
	return named(func(word string) (string, error) { return find(kind, word, words, func(s string) string { return s }) })
}
