package spec

import (
	"slices"

	"github.com/ctrltext/ctrltext/corpus/datasets"
)

// A Claim says that each of some systems beats each of some others, on each of
// some scores that a dataset reports. Reports give it a verdict.
type Claim struct {
	Says    string   `json:"says"`
	Better  []string `json:"better"`
	Than    []string `json:"than"`
	Metrics []string `json:"metrics"`
	// Datasets is empty for all.
	Datasets []string `json:"datasets,omitempty"`
	// Margins has, by score, the least gain that would matter. The published change stands in for one that is left out.
	Margins map[string]float64 `json:"margins,omitempty"`
	// Same claims instead that the systems do not differ.
	Same bool `json:"same,omitempty"`
}

// IsAbout says whether the claim is tried on a dataset.
func (c Claim) IsAbout(dataset string) bool {
	return len(c.Datasets) == 0 || slices.Contains(c.Datasets, dataset)
}

// readClaims replaces the inherited claims. An empty list drops them.
func (l *loader) readClaims(n node) error {
	if n.kind != listNode {
		return n.errorf("expected a list of claims, or [] for none")
	}
	l.spec.Claims, l.claimed = nil, nil
	for _, item := range n.items {
		claim, err := l.readClaim(item)
		if err != nil {
			return err
		}
		l.spec.Claims = append(l.spec.Claims, claim)
	}
	return nil
}

func (l *loader) readClaim(n node) (c Claim, err error) {
	system := func(n node) (string, error) {
		l.claimed = append(l.claimed, n)
		return n.label()
	}
	err = n.read(into("says", &c.Says, node.label), listInto("better", &c.Better, system), listInto("than", &c.Than, system),
		listInto("metrics", &c.Metrics, named(l.claimedScore)), listInto("datasets", &c.Datasets, l.datasetName),
		into("margin", &c.Margins, c.readMargins), reader{"same", c.readSame})
	if err == nil && (c.Says == "" || c.Better == nil || c.Than == nil || c.Metrics == nil) {
		err = n.errorf(`a claim needs "says", "better", "than" and "metrics"`)
	}
	if i := slices.IndexFunc(c.Better, func(name string) bool { return slices.Contains(c.Than, name) }); i >= 0 && err == nil {
		err = n.errorf("the system %q is on both sides of the claim", c.Better[i])
	}
	return c, err
}

func (c *Claim) readSame(n node) error {
	if n.decode(&c.Same) != nil {
		return n.errorf("expected true or false")
	}
	if c.Same && len(c.Margins) < len(c.Metrics) {
		return n.errorf(`a claim that systems are the same needs a "margin" for each of its metrics`)
	}
	return nil
}

// readMargins reads one number for all the claim's scores, or one for each of some.
func (c *Claim) readMargins(n node) (map[string]float64, error) {
	margins := map[string]float64{}
	var readers []reader
	for _, name := range c.Metrics {
		readers = append(readers, reader{name, func(n node) error {
			var margin float64
			if n.decode(&margin) != nil || margin <= 0 {
				return n.errorf("a margin is a number above 0, in the score's own units")
			}
			margins[name] = margin
			return nil
		}})
	}
	if n.kind == mapNode {
		return margins, n.read(readers...)
	}
	for _, r := range readers {
		if err := r.read(n); err != nil {
			return nil, err
		}
	}
	return margins, nil
}

// claimedScore also accepts a dataset's usual score that this program lacks, as
// [Catalog.Usual] does.
func (l *loader) claimedScore(name string) (string, error) {
	if slices.ContainsFunc(l.catalog.Datasets, func(d datasets.Source) bool { return slices.Contains(d.Metrics, name) }) {
		return name, nil
	}
	column, err := l.findColumn(name)
	return column.Name, err
}
