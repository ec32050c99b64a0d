package spec

import "slices"

// A Figure is a score that a paper reports.
type Figure struct {
	Dataset string  `json:"dataset"`
	System  string  `json:"system"`
	Score   string  `json:"score"`
	Mean    float64 `json:"mean"`
	// SD is nil where the paper gives none.
	SD *float64 `json:"sd"`
}

// A Caveat is what a reader must know to set our figures beside a paper's.
type Caveat struct {
	Topic string `json:"topic"`
	Text  string `json:"text"`
	// Dataset is empty for all.
	Dataset string `json:"dataset,omitempty"`
}

// readPublished replaces the inherited figures with those of some built-in tables.
func (s *Spec) readPublished(n node) error {
	s.Published, s.Caveats = nil, nil
	if n.String() == "none" {
		return nil
	}
	tables, err := distinct(n, named(publishedTable))
	if err != nil {
		return err
	}
	for _, table := range tables {
		for _, f := range table.fields {
			var caveats []Caveat
			if f.key == "caveats" {
				err = f.value.decode(&caveats)
			} else {
				err = s.readFigures(f)
			}
			if err != nil {
				return f.value.errorf("%w", err)
			}
			s.Caveats = append(s.Caveats, caveats...)
		}
	}
	return nil
}

// publishedTable reads a built-in file of figures. Beside its "caveats", it maps
// a dataset to systems, a system to scores, and a score to its mean and sd.
func publishedTable(name string) (node, error) {
	if names := embeddedNames("published"); !slices.Contains(names, name) {
		return node{}, unknown("published table", name, append(names, "none"))
	}
	return source{"published/" + name + ".yaml", true}.read()
}

func (s *Spec) readFigures(dataset field) error {
	for _, system := range dataset.value.fields {
		for _, score := range system.value.fields {
			figure := Figure{Dataset: dataset.key, System: system.key, Score: score.key}
			if err := score.value.decode(&figure); err != nil {
				return err
			}
			s.Published = append(s.Published, figure)
		}
	}
	return nil
}
