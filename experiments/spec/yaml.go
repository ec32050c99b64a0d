package spec

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// A yamlReader turns YAML into nodes. It expands aliases itself, so that it can
// count what they add.
type yamlReader struct {
	dir     string
	locate  func(line int) string
	anchors map[string]anchor
	size    extent // of what has been read, aliases expanded
}

// maxText bounds the bytes of a file's keys and values, aliases expanded.
const maxText = 4 * maxBytes

type extent struct{ values, text int }

type anchor struct {
	node node
	size extent
}

// parseYAML reads one document. Its paths are relative to dir, and locate names
// the place of a line in errors.
func parseYAML(text, dir string, locate func(line int) string) (node, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return node{}, err
	}
	tokens := lexer.Tokenize(text)
	if err := checkNesting(tokens, locate); err != nil {
		return node{}, err
	}
	file, err := parser.Parse(tokens, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		return node{}, fmt.Errorf("%s: %s", locate(syntax.GetToken().Position.Line), syntax.GetMessage())
	} else if err != nil {
		return node{}, fmt.Errorf("%s: %w", locate(1), err)
	}
	docs := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool {
		return d.Body == nil || d.Body.Type() == ast.DirectiveType
	})
	switch len(docs) {
	case 0:
		return node{at: locate(1)}, nil
	case 1:
		r := yamlReader{dir: dir, locate: locate, anchors: map[string]anchor{}}
		return r.read(docs[0].Body)
	default:
		return node{}, fmt.Errorf("%s: a second YAML document; a file holds one spec", locate(docs[1].Body.GetToken().Position.Line))
	}
}

// checkNesting runs before the parser, whose cost is quadratic in the depth.
func checkNesting(tokens token.Tokens, locate func(line int) string) error {
	brackets, dashes := 0, 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType:
			dashes++
		default:
			dashes = 0
		}
		if brackets+dashes > maxNesting {
			return fmt.Errorf("%s: nested more than %d deep", locate(t.Position.Line), maxNesting)
		}
	}
	return nil
}

func (r *yamlReader) read(source ast.Node) (node, error) {
	n := node{at: r.locate(source.GetToken().Position.Line), dir: r.dir}
	if err := r.grow(n, extent{values: 1}); err != nil {
		return n, err
	}
	switch source := source.(type) {
	case *ast.NullNode:
		if source.GetToken().Type != token.ImplicitNullType {
			n.text = source.GetToken().Value
		}
		return n, nil
	case *ast.AnchorNode:
		before := r.size
		value, err := r.read(source.Value)
		r.anchors[source.Name.GetToken().Value] = anchor{value, extent{r.size.values - before.values, r.size.text - before.text}}
		return value, err
	case *ast.AliasNode:
		target, ok := r.anchors[source.Value.GetToken().Value]
		if !ok {
			return n, n.errorf("%s has no anchor before it", source)
		}
		return target.node, r.grow(n, target.size)
	case *ast.SequenceNode:
		n.kind = listNode
		for _, value := range source.Values {
			item, err := r.read(value)
			if err != nil {
				return n, err
			}
			n.items = append(n.items, item)
		}
		return n, nil
	case ast.MapNode:
		return r.readMap(n, source)
	case *ast.TagNode:
		return n, n.errorf("YAML tags such as %s are not supported", source.GetToken().Value)
	case ast.ScalarNode:
		n, err := readScalar(n, source)
		return n, cmp.Or(err, r.grow(n, extent{text: len(n.text)}))
	default:
		return n, n.errorf("unexpected %s", source.Type())
	}
}

func (r *yamlReader) grow(n node, by extent) error {
	if r.size.text += by.text; r.size.text > maxText {
		return n.errorf("more than %d KiB of text, counting what aliases repeat", maxText>>10)
	}
	if r.size.values += by.values; r.size.values > maxValues {
		return n.errorf("more than %d values, counting those that aliases repeat", maxValues)
	}
	return nil
}

func (r *yamlReader) readMap(n node, source ast.MapNode) (node, error) {
	n.kind = mapNode
	var merged []field
	for entries := source.MapRange(); entries.Next(); {
		value, err := r.read(entries.Value())
		if err != nil {
			return n, err
		}
		if entries.Key().IsMergeKey() {
			maps := []node{value}
			if value.kind == listNode {
				maps = value.items
			}
			for _, m := range maps {
				fields, err := m.mapping()
				if err != nil {
					return n, err
				}
				merged = append(merged, fields...)
			}
			continue
		}
		key := entries.Key().GetToken()
		if err := r.grow(n, extent{text: len(key.Value)}); err != nil {
			return n, err
		}
		n.fields = append(n.fields, field{r.locate(key.Position.Line), key.Value, value})
	}
	for _, m := range merged {
		if !slices.ContainsFunc(n.fields, func(f field) bool { return f.key == m.key }) {
			n.fields = append(n.fields, m)
		}
	}
	return n, nil
}

// padded matches a whole number with a leading zero, which YAML 1.2 reads as decimal.
var padded = regexp.MustCompile(`^[-+]?0[0-9_]+$`)

func readScalar(n node, source ast.ScalarNode) (node, error) {
	n.kind, n.text = scalarNode, source.GetToken().Value
	value := source.GetValue()
	if literal, ok := source.(*ast.LiteralNode); ok {
		n.text, value = literal.Value.Value, literal.Value.Value
	}
	var number float64
	switch form := source.GetToken().Type; {
	case (form == token.StringType || form == token.OctetIntegerType) && padded.MatchString(n.text):
		// The parser takes 010 for 8, and 09 for a string.
		value, _ = new(big.Int).SetString(strings.ReplaceAll(n.text, "_", ""), 10)
	case form == token.StringType && json.Unmarshal([]byte(n.text), &number) == nil:
		// It takes 1e-3 for a string too, but that is how people write a learning rate.
		value = number
	}
	var err error
	if n.scalar, err = json.Marshal(value); err != nil {
		return n, n.errorf("%s is not a finite number", n.text)
	}
	return n, nil
}
