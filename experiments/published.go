package experiments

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

// A Caveat is one way in which our setting differs from a paper's.
type Caveat struct {
	Topic string `json:"topic"`
	Text  string `json:"text"`
	// Dataset is empty for all.
	Dataset string `json:"dataset,omitempty"`
}

// readPublished reads a built-in table of figures. Beside its "caveats", its file
// maps a dataset to systems, a system to scores, and a score to its mean and sd.
func (s *Spec) readPublished(n node) error {
	s.Published, s.Caveats = nil, nil
	name := n.String()
	if name == "none" {
		return nil
	}
	if names := embeddedNames("published"); !slices.Contains(names, name) {
		return n.errorf("%w", unknown("published table", name, append(names, "none")))
	}
	root, err := source{"published/" + name + ".yaml", true}.read()
	if err != nil {
		return err
	}
	for _, f := range root.fields {
		if f.key == "caveats" {
			err = f.value.decode(&s.Caveats)
		} else {
			err = s.readFigures(f)
		}
		if err != nil {
			return f.value.errorf("%w", err)
		}
	}
	return nil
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
