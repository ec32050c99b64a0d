package experiments

import (
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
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
}

var claimKeys = []string{"says", "better", "than", "metrics", "datasets"}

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
	for _, f := range n.fields {
		switch f.key {
		case "says":
			c.Says, err = f.value.label()
		case "better":
			c.Better, err = distinct(f.value, system)
		case "than":
			c.Than, err = distinct(f.value, system)
		case "metrics":
			c.Metrics, err = distinct(f.value, named(l.claimedScore))
		case "datasets":
			c.Datasets, err = distinct(f.value, func(n node) (string, error) {
				data, err := l.listedDataset(n)
				return data.Name, err
			})
		default:
			err = f.unknown("key", claimKeys)
		}
		if err != nil {
			return c, err
		}
	}
	if c.Says == "" || c.Better == nil || c.Than == nil || c.Metrics == nil {
		return c, n.errorf(`a claim needs "says", "better", "than" and "metrics"`)
	}
	for _, name := range c.Better {
		if slices.Contains(c.Than, name) {
			return c, n.errorf("the system %q is on both sides of the claim", name)
		}
	}
	return c, nil
}

// claimedScore also accepts a dataset's usual score that this program lacks, as
// [Catalog.Usual] does.
func (l *loader) claimedScore(name string) (string, error) {
	if slices.ContainsFunc(l.catalog.Datasets, func(d corpus.Info) bool { return slices.Contains(d.Metrics, name) }) {
		return name, nil
	}
	column, err := l.catalog.Column(name)
	return column.Name, err
}
