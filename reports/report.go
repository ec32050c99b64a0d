// Package reports turns a logged experiment into tables and verdicts.
//
// Every format is drawn from one [Report], which comes from the log alone.
package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Report is an experiment, summarised over seeds.
type Report struct {
	Name, Title string
	Tables      []Table
	Claims      []Claim
	// Caveats come with the published figures shown.
	Caveats []spec.Caveat
	// Notes explains the tables' figures, and Marks the signs and labels beside their systems.
	Notes, Marks []string
}

// Summarize pools an experiment's seeds, and tries its claims.
func Summarize(e runlog.Experiment) Report {
	r := Report{Name: e.Name, Title: e.Title}
	var rows []Row
	for _, logged := range e.Tables {
		t := newTable(logged)
		r.Tables, rows = append(r.Tables, t), append(rows, t.Rows...)
	}
	for _, claim := range e.Claims {
		r.Claims = append(r.Claims, newClaim(claim, r.Tables))
	}
	for _, caveat := range e.Caveats {
		if slices.ContainsFunc(r.Tables, func(t Table) bool {
			return (caveat.Dataset == "" || caveat.Dataset == t.Dataset) && slices.ContainsFunc(t.Rows, Row.HasPublished)
		}) {
			r.Caveats = append(r.Caveats, caveat)
		}
	}
	r.Notes, r.Marks = notes(rows), marks(rows)
	return r
}

// Progress says how many runs have all their scores, unless all do.
func (r Report) Progress() string {
	var scored, planned int
	for _, t := range r.Tables {
		for _, row := range t.Distinct() {
			for _, run := range row.Runs {
				if planned++; row.IsScored(run) {
					scored++
				}
			}
			for _, c := range row.Candidates() {
				scored, planned = scored+c.N, planned+c.Planned
			}
		}
	}
	if scored == planned {
		return ""
	}
	return fmt.Sprintf("Incomplete: %d of %d runs are finished and scored.", scored, planned)
}

// Filter returns the items to keep, in a new slice.
func Filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// A note is shown if it applies to any row.
type note struct {
	applies func(Row) bool
	text    string
}

func applying(rows []Row, notes ...note) (texts []string) {
	for _, n := range notes {
		if slices.ContainsFunc(rows, n.applies) {
			texts = append(texts, n.text)
		}
	}
	return texts
}

func notes(rows []Row) []string {
	return applying(rows,
		note{func(Row) bool { return true }, "Cells are mean±sd over seeds, which is seed spread and not sampling error; a system that ran once has no ±. " +
			"↑ means higher is better, and ↓ lower."},
		note{func(r Row) bool { return r.System == spec.Human }, "The human row scores the dataset's own sentences, and is a reference row."},
		note{func(r Row) bool { return slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Best }) },
			"The best of each column is in bold (starred in plain text), leaving out reference rows."},
		note{func(r Row) bool { return slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Lack == None }) },
			None + " stands where a score needs a level, and the system was asked for none."},
		note{func(r Row) bool { return slices.ContainsFunc(r.Cells, Cell.isSampled) },
			"A score whose signature has sample:N reads at most N test instances, the same for every system."},
		note{func(r Row) bool { return len(r.Swept) > 0 }, sweepNote},
		note{func(r Row) bool { return len(r.Points) > 0 }, selectionNote},
		note{func(r Row) bool { return slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.ByRow }) },
			`Some scores were resampled row by row, which narrows their intervals where rows share a record. "ctrltext run" corrects that, and trains nothing for it.`},
		note{func(r Row) bool { return len(r.Learning) > 0 }, fmt.Sprintf("Trained in %s.", precisions(rows))},
	)
}

func marks(rows []Row) []string {
	return append(DepartureNotes(rows), applying(rows,
		note{func(r Row) bool { return r.NeedsReferenceRecord }, "† Also sees x′, the reference's own record, when it generates."},
		note{Row.Misfits, MisfitMark + " Its " + text.MisfitNote + ". They settle no claim."},
		note{Row.StillRising, "‡ Its dev score was clearly still rising when training ended. Claims allow for that."},
		note{func(r Row) bool { return r.Aliases != nil }, "= Another name that the spec has for the same runs."},
		note{Row.HasPublished, `"published" figures are the authors', and were not measured here.`},
	)...)
}

// precisions names those of the finished runs that chose a checkpoint.
func precisions(rows []Row) string {
	var names []string
	for _, row := range rows {
		for _, run := range row.Runs {
			if len(run.Dev) > 0 {
				names = append(names, string(run.Precision))
			}
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " and ")
}
