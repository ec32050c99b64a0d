package runlog

import (
	"bytes"
	"fmt"
	"slices"
)

// A Place is where a run stands in an experiment.
type Place struct {
	Dataset string `json:"dataset"`
	System  string `json:"system"`
	Seed    string `json:"seed"`
}

func (p Place) String() string {
	if p.Seed == "" {
		return p.Dataset + " " + p.System
	}
	return p.Dataset + " " + p.System + " seed " + p.Seed
}

func (r *Run) seedText() string {
	if r.Seed == nil {
		return ""
	}
	return fmt.Sprint(*r.Seed)
}

// Places returns the experiment's runs, each with its place, in the order of the tables.
func (e Experiment) Places(yield func(Place, *Run) bool) {
	for _, t := range e.Tables {
		for row := range t.listed {
			for _, r := range row.Runs {
				if !yield(Place{t.Dataset, row.System, r.seedText()}, r) {
					return
				}
			}
		}
	}
}

// Table returns nil for a dataset that has none.
func (e Experiment) Table(dataset string) *Table {
	if i := slices.IndexFunc(e.Tables, func(t Table) bool { return t.Dataset == dataset }); i >= 0 {
		return &e.Tables[i]
	}
	return nil
}

// Without returns the experiment without some runs, and without the rows and tables that this empties.
func (e Experiment) Without(drop func(Place, *Run) bool) Experiment {
	var tables []Table
	for _, t := range e.Tables {
		if t.Rows = without(t.Dataset, t.Rows, drop); len(t.Rows) > 0 {
			tables = append(tables, t)
		}
	}
	e.Tables = tables
	return e
}

func without(dataset string, rows []Row, drop func(Place, *Run) bool) (left []Row) {
	for _, row := range rows {
		row.Runs = slices.DeleteFunc(slices.Clone(row.Runs), func(r *Run) bool { return drop(Place{dataset, row.System, r.seedText()}, r) })
		if row.Points = without(dataset, row.Points, drop); len(row.Runs) > 0 {
			left = append(left, row)
		}
	}
	return left
}

// Join returns the experiment with the tables, columns, rows and seeds that only another
// has. A table of other data stays out, as does a row of other settings. Where both
// have a run, choose decides. Lists that gain keep the other's order, as it is the older.
func (e Experiment) Join(older Experiment, choose func(own, other *Run) *Run) Experiment {
	return e.join(older, choose, true)
}

func (e Experiment) join(other Experiment, choose func(own, other *Run) *Run, otherFirst bool) Experiment {
	joinSeeds := func(own, other Row) Row {
		if own.Runs[0].isLike(other.Runs[0]) {
			own.Runs = unite(own.Runs, other.Runs, (*Run).seedText, choose, otherFirst)
		}
		return own
	}
	joinRows := func(own, other Row) Row {
		// A plan makes its own choice, and a merge cannot.
		if !otherFirst {
			own = own.withChoiceOf(other)
		}
		// Points gain seeds, but a row gains no points: they were not all compared.
		own.Points = unite(own.Points, other.Points, Row.name, joinSeeds, false)[:len(own.Points)]
		return joinSeeds(own, other)
	}
	e.Tables = unite(e.Tables, other.Tables, func(t Table) string { return t.Dataset }, func(own, other Table) Table {
		if own.Hash == other.Hash {
			own.Columns = unite(own.Columns, other.Columns, func(c Column) string { return c.Name }, Own, otherFirst)
			own.Rows = unite(own.Rows, other.Rows, Row.name, joinRows, otherFirst)
		}
		return own
	}, otherFirst)
	return e
}

func (r Row) name() string { return r.System }

// Own chooses the first of two.
func Own[T any](own, _ T) T { return own }

// isLike says whether two runs on the same data may be seeds of one row.
func (r *Run) isLike(other *Run) bool {
	if r.Recipe != "" && other.Recipe != "" {
		return r.Recipe == other.Recipe
	}
	return r.Method == other.Method && r.Version == other.Version && r.Control == other.Control && bytes.Equal(r.Settings, other.Settings)
}

// unite returns own's items with those that only other has. If there are any, otherFirst says whose order leads.
func unite[T any](own, other []T, key func(T) string, both func(own, other T) T, otherFirst bool) []T {
	all, index := slices.Clone(own), map[string]int{}
	for i, item := range own {
		index[key(item)] = i
	}
	rank := map[string]int{} // below 0 for other's
	for j, item := range other {
		rank[key(item)] = j - len(other)
		if i, shared := index[key(item)]; shared {
			all[i] = both(own[i], item)
		} else {
			all = append(all, item)
		}
	}
	if otherFirst && len(all) > len(own) {
		slices.SortStableFunc(all, func(a, b T) int { return rank[key(a)] - rank[key(b)] })
	}
	return all
}
