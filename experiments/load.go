package experiments

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// Load reads a spec from a file, or by the name of a shipped one. Each override
// is "key=value", where key is a key of the spec, a setting, or SYSTEM.setting.
func Load(name string, catalog Catalog, overrides ...string) (*Spec, error) {
	source, err := findSpec(name, "")
	if err != nil {
		return nil, err
	}
	l := loader{catalog: catalog, local: map[string]*corpus.Dataset{}, spec: Spec{Seeds: []uint64{1}, Precision: Auto}}
	if err := l.readFile(source, 0); err != nil {
		return nil, err
	}
	for _, override := range overrides {
		if err := l.override(override); err != nil {
			return nil, err
		}
	}
	if err := l.finish(source); err != nil {
		return nil, err
	}
	return &l.spec, nil
}

// A loader lays a spec over those it extends, and the overrides over both.
type loader struct {
	catalog Catalog
	spec    Spec
	local   map[string]*corpus.Dataset // by folder
	drafts  []*draft
	common  []field // settings for every system that has them
	// The systems that the claims and the study name.
	claimed, studied []node
}

// plainKeys are the keys whose value replaces the inherited one.
var plainKeys = []string{"name", "title", "datasets", "seeds", "metrics", "precision", "published", "claims", "study", "vectors"}

func (l *loader) readFile(s source, depth int) error {
	root, err := s.read()
	if err != nil {
		return err
	}
	fields, err := root.mapping()
	if err != nil {
		return err
	}
	// Whatever the order in the file, the particular overrides the general.
	order := slices.Concat([]string{"extends"}, plainKeys, []string{"with", "systems"})
	slices.SortStableFunc(fields, func(a, b field) int {
		return slices.Index(order, a.key) - slices.Index(order, b.key)
	})
	for _, f := range fields {
		switch {
		case f.key == "extends":
			err = l.extend(f.value, filepath.Dir(s.path), depth)
		case f.key == "with":
			err = l.readCommon(f.value)
		case f.key == "systems":
			err = l.readSystems(f.value)
		case slices.Contains(plainKeys, f.key):
			err = l.set(f)
		default:
			err = f.unknown("key", order)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) extend(n node, dir string, depth int) error {
	if depth == maxExtends {
		return n.errorf("specs extend one another in a circle, or more than %d deep", maxExtends)
	}
	parent, err := named(func(name string) (source, error) { return findSpec(name, dir) })(n)
	if err != nil {
		return err
	}
	err = l.readFile(parent, depth+1)
	// Under its parent's name, a spec would replace its parent's report.
	l.spec.Name, l.spec.Title = "", ""
	return err
}

// set applies one of the plainKeys.
func (l *loader) set(f field) (err error) {
	switch s := &l.spec; f.key {
	case "name":
		if s.Name, err = f.value.label(); err == nil && !validName(s.Name) {
			err = f.value.errorf("the name %q %s", s.Name, nameRule)
		}
	case "title":
		s.Title, err = f.value.label()
	case "datasets":
		err = l.setDatasets(f.value)
	case "metrics":
		s.Columns, err = distinct(f.value, named(l.catalog.Column))
	case "seeds":
		if f.value.kind == scalarNode { // A lone 3 could mean three seeds, or the third.
			return f.value.errorf("expected a list, such as [1, 2, 3]")
		}
		if len(f.value.items) > maxSeeds {
			return f.value.errorf("more than %d seeds", maxSeeds)
		}
		s.Seeds, err = distinct(f.value, readSeed)
	case "precision":
		s.Precision, err = named(findPrecision)(f.value)
	case "published":
		err = s.readPublished(f.value)
	case "claims":
		err = l.readClaims(f.value)
	case "study":
		err = l.readStudy(f.value)
	case "vectors":
		s.Vectors, err = named(func(path string) (*corpus.WordVectors, error) {
			return corpus.ReadVectors(Resolve(f.value.dir, path))
		})(f.value)
	}
	return err
}

const nameRule = `cannot name a report's folder: start with a letter or digit, go on with those, spaces or . _ + - ( ), and avoid "runs.db"`

var namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._+()-]{0,79}$`)

func validName(name string) bool {
	return namePattern.MatchString(name) && !strings.HasPrefix(name, "runs.db") && !strings.EqualFold(name, "index.html")
}

func readSeed(n node) (uint64, error) {
	var seed int64 // The log's integers are signed.
	if err := n.decode(&seed); err != nil || seed < 0 || n.kind == emptyNode {
		return 0, n.errorf("a seed is a whole number from 0 up, not %s", n)
	}
	return uint64(seed), nil
}

func findPrecision(name string) (Precision, error) {
	return find("precision", name, []Precision{Auto, Float32, BFloat16}, func(p Precision) string { return string(p) })
}

func (l *loader) readCommon(n node) error {
	fields, err := n.mapping()
	for _, f := range fields {
		l.setCommon(f)
	}
	return err
}

func (l *loader) setCommon(f field) {
	l.common = append(l.common, f)
	for _, d := range l.drafts {
		d.offer(f)
	}
}

func (l *loader) override(text string) error {
	at := "--set " + text
	key, value, ok := strings.Cut(text, "=")
	if !ok {
		return fmt.Errorf("%s: expected key=value", at)
	}
	if slices.Contains([]string{"datasets", "seeds", "metrics"}, key) && !strings.HasPrefix(value, "[") {
		value = "[" + value + "]"
	}
	n, err := parseYAML(value, ".", func(int) string { return at })
	if err != nil {
		return err
	}
	if slices.Contains(plainKeys, key) {
		return l.set(field{at, key, n})
	}
	dot := strings.LastIndex(key, ".")
	if dot < 0 {
		l.setCommon(field{at, key, n})
		return nil
	}
	d, err := find("system", key[:dot], l.drafts, func(d *draft) string { return d.name })
	if err != nil {
		return n.errorf("%w", err)
	}
	d.assign(assignment{field: field{at, key[dot+1:], n}})
	return nil
}

// finish checks what only the whole spec can show, and expands its sweeps.
func (l *loader) finish(s source) error {
	spec := &l.spec
	if spec.Name == "" {
		spec.Name = strings.TrimSuffix(filepath.Base(s.path), filepath.Ext(s.path))
	}
	switch {
	case !validName(spec.Name):
		return fmt.Errorf(`%s: add a "name", since %q %s`, s.path, spec.Name, nameRule)
	case len(spec.Datasets) == 0:
		return fmt.Errorf(`%s: the spec needs "datasets"`, s.path)
	case len(l.drafts) == 0:
		return fmt.Errorf(`%s: the spec needs "systems"`, s.path)
	}
	for _, f := range l.common {
		if !slices.ContainsFunc(l.drafts, func(d *draft) bool { return hasSetting(d.method, f.key) }) {
			return f.unknown("setting", l.settingNames())
		}
	}
	for _, d := range l.drafts {
		entries, err := d.expand(maxEntries - len(spec.Systems))
		if err != nil {
			return err
		}
		for _, e := range entries {
			if slices.ContainsFunc(spec.Systems, func(other Entry) bool { return other.Name == e.Name }) {
				return fmt.Errorf("%s: two rows are named %q", d.at, e.Name)
			}
			spec.Systems = append(spec.Systems, e)
		}
	}
	return l.checkMentions()
}

// checkMentions refuses a claim or a study of an unknown system. A family is known, so
// that sweeping a system does not break what a spec inherits.
func (l *loader) checkMentions() error {
	for _, n := range slices.Concat(l.claimed, l.studied) {
		if _, err := l.spec.Select([]string{n.String()}); err != nil {
			return n.errorf("%w", err)
		}
	}
	return nil
}

func (l *loader) settingNames() []string {
	var names []string
	for _, d := range l.drafts {
		names = append(names, settingNames(d.method)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
