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

// findPublished reads a built-in table of figures. Its file maps a dataset to
// systems, a system to scores, and a score to its mean and sd.
func findPublished(name string) ([]Figure, error) {
	if name == "none" {
		return nil, nil
	}
	if names := embeddedNames("published"); !slices.Contains(names, name) {
		return nil, unknown("published table", name, append(names, "none"))
	}
	root, err := source{"published/" + name + ".yaml", true}.read()
	if err != nil {
		return nil, err
	}
	var figures []Figure
	for _, dataset := range root.fields {
		for _, system := range dataset.value.fields {
			for _, score := range system.value.fields {
				figure := Figure{Dataset: dataset.key, System: system.key, Score: score.key}
				if err := score.value.decode(&figure); err != nil {
					return nil, score.value.errorf("%w", err)
				}
				figures = append(figures, figure)
			}
		}
	}
	return figures, nil
}
