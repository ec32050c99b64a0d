package reports

import (
	"io"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A document is a format that is read from top to bottom. It escapes all its text.
type document interface {
	// heading starts the document at level 1, a section at level 2, and a part of one at 3.
	heading(level int, text string)
	print(paragraphs ...string)
	// verbatim is print for lines of code.
	verbatim(lines ...string)
	grid(g Grid)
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
		if training := t.Training(); len(training.Lines) > 0 {
			d.grid(training)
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
		e.write(d)
	}
	if len(r.Claims) > 0 {
		d.heading(2, "Claims")
		d.grid(r.verdicts())
		d.print(claimsNote)
	}
	return d.flush(w)
}

func (e Evaluation) write(d document) {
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
