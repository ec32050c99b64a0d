// Package spec reads the YAML files that combine datasets, systems and seeds into
// experiments. It holds the shipped ones, and the papers' published figures.
package spec

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/experiments"
)

// Load reads a spec from a file, or by the name of a shipped one. Each override
// is "key=value", where key is a key of the spec, a setting, or SYSTEM.setting.
func Load(name string, catalog Catalog, overrides ...string) (*Spec, error) {
	source, err := findSpec(name, "")
	if err != nil {
		return nil, err
	}
	l := loader{catalog: catalog, spec: Spec{Seeds: []uint64{1}, Precision: Auto, Source: name, Overridden: len(overrides) > 0}}
	if !source.embedded {
		if l.spec.Source, err = filepath.Abs(source.path); err != nil {
			return nil, err
		}
	}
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
	metrics node     // where the spec's columns were given
	defined []Column // by the spec, and not by the catalog
	drafts  []*draft
	common  []field // settings for every system that has them
	// The systems that the claims and the study name.
	claimed, studied []node
}

// plainKeys are those whose value replaces the inherited one.
func (l *loader) plainKeys() []reader {
	s := &l.spec
	return []reader{
		into("name", &s.Name, readName),
		into("title", &s.Title, node.label),
		{"datasets", l.setDatasets},
		into("test_sample", &s.TestSample, readTestSample),
		into("seeds", &s.Seeds, readSeeds),
		{"metrics", l.setColumns},
		into("precision", &s.Precision, named(findPrecision)),
		{"published", s.readPublished},
		{"claims", l.readClaims},
		{"study", l.readStudy},
		into("vectors", &s.Vectors, func(n node) (*corpus.WordVectors, error) {
			return named(func(path string) (*corpus.WordVectors, error) {
				return format.ReadVectors(experiments.Resolve(n.dir, path))
			})(n)
		}),
	}
}

func (l *loader) readFile(s source, depth int) error {
	root, err := s.read()
	if err != nil {
		return err
	}
	// Whatever the order in the file, the particular overrides the general.
	extends := reader{"extends", func(n node) error { return l.extend(n, filepath.Dir(s.path), depth) }}
	return root.read(slices.Concat([]reader{extends}, l.plainKeys(), []reader{{"with", l.readCommon}, {"systems", l.readSystems}})...)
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

const nameRule = `cannot name a report's folder: start with a letter or digit, go on with those, spaces or . _ + - ( ), and avoid "runs.db"`

var namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._+()-]*$`)

func validName(name string) bool {
	const longest = 80 // In the pattern, it would take 8 ms to compile at every start.
	return utf8.RuneCountInString(name) <= longest && namePattern.MatchString(name) &&
		!strings.HasPrefix(name, "runs.db") && !strings.EqualFold(name, "index.html")
}

func readName(n node) (string, error) {
	name, err := n.label()
	if err == nil && !validName(name) {
		err = n.errorf("the name %q %s", name, nameRule)
	}
	return name, err
}

func readSeeds(n node) ([]uint64, error) {
	if n.kind == scalarNode { // A lone 3 could mean three seeds, or the third.
		return nil, n.errorf("expected a list, such as [1, 2, 3]")
	}
	if len(n.items) > maxSeeds {
		return nil, n.errorf("more than %d seeds", maxSeeds)
	}
	return distinct(n, readSeed)
}

func readSeed(n node) (uint64, error) {
	var seed int64 // The log's integers are signed.
	if err := n.decode(&seed); err != nil || seed < 0 || n.kind == emptyNode {
		return 0, n.errorf("a seed is a whole number from 0 up, not %s", n)
	}
	return uint64(seed), nil
}

func findPrecision(name string) (experiments.Precision, error) {
	return find("precision", name, []experiments.Precision{Auto, experiments.Float32, experiments.BFloat16}, func(p experiments.Precision) string { return string(p) })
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
	for _, plain := range l.plainKeys() {
		if plain.key == key {
			return plain.read(n)
		}
	}
	dot := strings.LastIndex(key, ".")
	// A system's name may hold dots too, so it has the first say.
	if dot >= 0 && !slices.ContainsFunc(l.drafts, func(d *draft) bool { return d.name == key[:dot] }) && strings.Contains("."+key, "."+innerKey+".") {
		dot = strings.Index("."+key, "."+innerKey+".") - 1
	}
	if dot < 0 {
		if f := (field{at, key, n}); !l.setInner(f) {
			l.setCommon(f)
		}
		return nil
	}
	d, err := find("system", key[:dot], l.drafts, func(d *draft) string { return d.name })
	if err != nil {
		return n.errorf("%w", err)
	}
	if key = key[dot+1:]; key == selectKey && !hasSetting(d.method, key) {
		return d.setSelection(n)
	}
	d.assign(assignment{field: field{at, key, n}})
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
		if !slices.ContainsFunc(l.drafts, func(d *draft) bool { return d.takes(f.key) }) {
			return f.unknown("setting", l.settingNames())
		}
	}
	room := maxEntries
	for _, d := range l.drafts {
		entries, err := d.expand(spec.Datasets, room)
		if room -= len(entries); err == nil {
			entries, err = d.rows(entries)
		}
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
	return cmp.Or(l.checkPairs(), l.checkMentions())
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
