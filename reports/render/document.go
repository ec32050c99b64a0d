// Package render writes reports as text, Markdown, LaTeX, HTML, CSV and JSON.
package render

import (
	"context"
	"io"

	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/reports/study"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Report is all that the formats show of an experiment.
type Report struct {
	reports.Report
	// Evaluations is empty unless the experiment has a study.
	Evaluations []study.Evaluation
}

// Read summarises one of a log's experiments.
func Read(ctx context.Context, log *runlog.Log, name string) (r Report, err error) {
	e, err := log.Experiment(ctx, name)
	if err != nil {
		return r, err
	}
	r.Report = reports.Summarize(e)
	r.Evaluations, err = study.Evaluations(ctx, log, r.Report, e)
	return r, err
}

// A document is a format that is read from top to bottom. It escapes all its text.
type document interface {
	// heading starts the document at level 1, a section at level 2, and a part of one at 3.
	heading(level int, text string)
	print(paragraphs ...string)
	// verbatim is print for lines of code.
	verbatim(lines ...string)
	grid(g reports.Grid)
	flush(w io.Writer) error
}

func (r Report) writeProgress(d document) {
	if progress := r.Progress(); progress != "" {
		d.print(progress)
	}
}

// writeGrids leaves out those that are empty.
func writeGrids(d document, grids ...reports.Grid) {
	for _, g := range grids {
		if len(g.Lines) > 0 {
			d.grid(g)
		}
	}
}

func (r Report) writeAll(d document) {
	r.writeProgress(d)
	for _, t := range r.Tables {
		d.heading(2, t.Title)
		writeGrids(d, t.Scores(), t.Selection(), t.Training())
		d.print(t.Failures...)
		d.print(t.Origins()...)
		if probes := t.Probes(); len(probes.Lines) > 0 {
			d.grid(probes)
			d.print(reports.ProbesNote)
		}
		d.print(t.Audits()...)
		d.verbatim(signatures(t.Judges)...)
	}
	d.heading(2, "Notes")
	d.print(r.Notes...)
	d.print(r.Marks...)
	if len(r.Caveats) > 0 {
		d.heading(2, "Caveats")
		for _, c := range r.Caveats {
			d.print(c.Topic + ". " + c.Text)
		}
	}
	for _, e := range r.Evaluations {
		writeEvaluation(d, e)
	}
	r.writeClaims(d)
}

func signatures(judges []runlog.Judge) []string {
	all := make([]string, len(judges))
	for i, judge := range judges {
		all[i] = judge.Signature
	}
	return all
}
