package spec

import (
	"fmt"
	"slices"
)

// selectKey is the key by which a system asks to be chosen on dev.
const selectKey = "select"

func (d *draft) setSelection(n node) error {
	how, err := oneOf("selection", "dev", "none")(n)
	if d.selects = how == "dev"; d.selects && d.method.ReadyMade {
		return n.errorf(`%s holds ready-made sentences for the test split, and cannot write the dev split that "select" needs; `+
			"score a file of dev outputs with `ctrltext score FILE --split dev`", d.name)
	}
	return err
}

// rows returns a system's entries as they are or, if it is chosen on dev, as the points of one row for each level.
func (d *draft) rows(entries []Entry) (rows []Entry, _ error) {
	if !d.selects {
		return entries, nil
	}
	for _, point := range entries {
		if len(rows) == 0 || rows[len(rows)-1].Control != point.Control {
			row := point
			row.Name, row.Swept = d.nameAt(point.Control), nil
			rows = append(rows, row)
		}
		row := &rows[len(rows)-1]
		if slices.ContainsFunc(row.Points, func(other Entry) bool { return other.Name == point.Name }) {
			return nil, fmt.Errorf("%s: two points are named %q", d.at, point.Name)
		}
		row.Points = append(row.Points, point)
	}
	return rows, nil
}

// Candidates returns the entry's points, or itself if it has none.
func (e Entry) Candidates() []Entry {
	if e.Points == nil {
		return []Entry{e}
	}
	return e.Points
}
