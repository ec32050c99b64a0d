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

// WriteText writes the report for a terminal.
func (r Report) WriteText(w io.Writer) error { return r.write(w, new(terminal)) }

// WriteMarkdown writes the report with GitHub's tables.
func (r Report) WriteMarkdown(w io.Writer) error { return r.write(w, new(markdown)) }

// WriteLaTeX writes the report as an article with booktabs tables.
func (r Report) WriteLaTeX(w io.Writer) error { return r.write(w, new(latex)) }

func (r Report) write(w io.Writer, d document) error {
	d.heading(1, r.Title)
	if progress := r.Progress(); progress != "" {
		d.print(progress)
	}
	for _, t := range r.Tables {
		d.heading(2, t.Title)
		d.grid(t.Scores())
		for _, g := range []reports.Grid{t.Selection(), t.Training()} {
			if len(g.Lines) > 0 {
				d.grid(g)
			}
		}
		d.print(t.Failures...)
		d.print(t.Origins()...)
		d.print(t.Audits()...)
		d.verbatim(signatures(t.Judges)...)
	}
	d.heading(2, "Notes")
	d.print(r.Notes...)
	if len(r.Caveats) > 0 {
		d.heading(2, "Caveats")
		for _, c := range r.Caveats {
			d.print(c.Topic + ". " + c.Text)
		}
	}
	for _, e := range r.Evaluations {
		writeEvaluation(d, e)
	}
	Claims{r.Report}.write(d)
	return d.flush(w)
}

func writeEvaluation(d document, e study.Evaluation) {
	d.heading(2, e.Title)
	d.print(e.Warnings...)
	for _, p := range e.Panels {
		d.heading(3, p.Title)
		for _, g := range p.Grids {
			d.grid(g)
		}
		d.print(p.Notes...)
	}
	d.print(e.Notes...)
}

func signatures(judges []runlog.Judge) []string {
	all := make([]string, len(judges))
	for i, judge := range judges {
		all[i] = judge.Signature
	}
	return all
}
