package study

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// The columns that say whose answer to what a row holds.
const (
	raterColumn    = "rater"
	questionColumn = "question"
)

// A csvRow is a form, with a rater's answer if there is one.
type csvRow struct {
	form
	rater   string
	entries map[string]string
}

// Export writes a CSV row for each question that a rater's page has, with the
// answers so far. With no rater, those are the questions that still need raters.
func (s *Study) Export(ctx context.Context, w io.Writer, rater string) (err error) {
	if rater != "" {
		if rater, err = raterName(rater); err != nil {
			return err
		}
	}
	ratings, err := s.log.Ratings(ctx, s.experiment)
	if err != nil {
		return err
	}
	var rows []csvRow
	for _, q := range s.queue(rater, ratings) {
		rows = append(rows, rowFor(rater, q, ratings))
	}
	return s.writeCSV(w, rows)
}

// ExportAnswers writes a CSV row for each answer of each rater.
func (s *Study) ExportAnswers(ctx context.Context, w io.Writer) error {
	ratings, err := s.log.Ratings(ctx, s.experiment)
	if err != nil {
		return err
	}
	var rows []csvRow
	for _, q := range s.asked {
		for _, rater := range slices.Sorted(maps.Keys(ratings[q.ID])) {
			rows = append(rows, rowFor(rater, q, ratings))
		}
	}
	return s.writeCSV(w, rows)
}

func rowFor(rater string, q runlog.Question, ratings runlog.Ratings) csvRow {
	f := formFor(rater, q)
	return csvRow{f, rater, f.entries(ratings[q.ID][rater])}
}

// columns names the columns that any of the study's questions uses: those to read,
// and those to fill in.
func (s *Study) columns() (given, answers []string) {
	for _, q := range s.asked {
		f := formFor("", q)
		for _, cell := range f.given() {
			if !slices.Contains(given, cell.column) {
				given = append(given, cell.column)
			}
		}
		for _, field := range f.Fields {
			if !slices.Contains(answers, field.Name) {
				answers = append(answers, field.Name)
			}
		}
	}
	return given, answers
}

// writeCSV puts the question last, since spreadsheets may drop empty cells there.
func (s *Study) writeCSV(w io.Writer, rows []csvRow) error {
	given, answers := s.columns()
	header := slices.Concat(given, answers, []string{raterColumn, questionColumn})
	lines := [][]string{header}
	for _, row := range rows {
		cells := map[string]string{raterColumn: row.rater, questionColumn: row.code()}
		maps.Copy(cells, row.entries)
		for _, cell := range row.given() {
			cells[cell.column] = cell.text
		}
		line := make([]string, len(header))
		for i, column := range header {
			line[i] = format.CellText(cells[column])
		}
		lines = append(lines, line)
	}
	// Without a byte-order mark, Excel shows £ as Â£.
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	return csv.NewWriter(w).WriteAll(lines)
}

type cell struct{ column, text string }

// given lays out all that a rater reads.
func (f form) given() []cell {
	task := f.Task
	for _, field := range f.Fields {
		first, last := field.Options[0], field.Options[len(field.Options)-1]
		task += fmt.Sprintf(" Under %s, put %s (%s: %s; %s: %s). %s", field.Name, field.choices(), first.Value, first.Label, last.Value, last.Label, field.Hint)
	}
	cells := []cell{{"task", strings.Join(strings.Fields(task), " ")}}
	if f.kind != runlog.Rank {
		facts := make([]string, len(f.Record))
		for i, t := range f.Record {
			if facts[i] = t.Type + ": " + t.Value; t.Entity != "" {
				facts[i] += " (" + t.Entity + ")"
			}
		}
		cells = append(cells, cell{"facts", strings.Join(facts, " | ")}, cell{"reference", f.Reference})
	}
	for _, s := range f.Sentences {
		cells = append(cells, cell{"sentence_" + s.Letter, s.Text})
	}
	return cells
}

// code names a question and the order of its sentences, so that a row means the
// same whoever fills it in.
func (f form) code() string {
	code := f.ID + "-"
	for _, output := range f.order {
		code += strconv.Itoa(output)
	}
	return code
}

// formOf is the inverse of code.
func (s *Study) formOf(code string) (form, error) {
	id, digits, _ := strings.Cut(strings.ToLower(code), "-")
	q, known := s.byID[id]
	var order []int
	for _, digit := range digits {
		if i := int(digit - '0'); i >= 0 && i < len(q.Outputs) && !slices.Contains(order, i) {
			order = append(order, i)
		}
	}
	if !known || len(order) != len(q.Outputs) || len(order) != len(digits) {
		return form{}, fmt.Errorf("%.40q is not a question of this study; leave that column as it was exported, and export again after a renewal", code)
	}
	return newForm(q, order), nil
}
