package study

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

const (
	maxImportBytes = 128 << 20
	maxFaultsShown = 20
)

// ImportOptions say how to take a file's rows.
type ImportOptions struct {
	// Rater answered the rows that name nobody.
	Rater string
	// Replace lets a row correct an answer that the log has.
	Replace bool
}

// Imported counts the rows of an import.
type Imported struct{ New, Replaced, Known, Blank int }

// Import stores the answers in some CSV files, or none of them if any row is bad.
func (s *Study) Import(ctx context.Context, paths []string, options ImportOptions) (Imported, error) {
	stored, err := s.log.Ratings(ctx, s.experiment)
	if err != nil {
		return Imported{}, err
	}
	im := importer{study: s, options: options, stored: stored, read: runlog.Ratings{}, changes: runlog.Ratings{}}
	_, im.answerColumns = s.columns()
	for _, path := range paths {
		if err := im.file(path); err != nil {
			im.faults = append(im.faults, err)
		}
	}
	if n := len(im.faults); n > maxFaultsShown {
		im.faults = append(im.faults[:maxFaultsShown], fmt.Errorf("and %d more", n-maxFaultsShown))
	}
	if len(im.faults) > 0 {
		return Imported{}, fmt.Errorf("nothing was imported:\n%w", errors.Join(im.faults...))
	}
	return im.counts, s.log.SaveRatings(ctx, s.experiment, im.changes)
}

type importer struct {
	study                 *Study
	options               ImportOptions
	answerColumns         []string
	stored, read, changes runlog.Ratings
	counts                Imported
	faults                []error
}

func (im *importer) file(path string) error {
	file, err := format.ReadFile(path, maxImportBytes)
	if err != nil {
		return err
	}
	// A script that moves the first column may move the export's byte-order mark with it.
	file.Text = strings.ReplaceAll(file.Text, "\ufeff", "")
	table, err := format.FindSheet(file, []string{questionColumn, "Input." + questionColumn}, `import a file from "ctrltext rate export", saved as CSV`)
	if err != nil {
		return err
	}
	columns := make([]string, len(table.Header))
	for i, name := range table.Header {
		columns[i] = columnName(name)
	}
	if !slices.ContainsFunc(im.answerColumns, func(name string) bool { return slices.Contains(columns, name) }) {
		return table.ErrorOn(table.Line, fmt.Errorf("no column holds answers; name them %s", strings.Join(im.answerColumns, ", ")))
	}
	return table.EachRow(func(line int, cells []string) error {
		if err := im.row(columns, cells); err != nil {
			im.faults = append(im.faults, table.ErrorOn(line, err))
		}
		return nil
	})
}

// columnName also knows the names in Mechanical Turk's results.
func columnName(header string) string {
	name := strings.ReplaceAll(strings.ToLower(header), " ", "_")
	if name == "workerid" {
		return raterColumn
	}
	return strings.TrimPrefix(strings.TrimPrefix(name, "input."), "answer.")
}

func (im *importer) row(columns, cells []string) error {
	row := map[string]string{}
	for i, column := range columns {
		if cells[i] == "" || column != raterColumn && column != questionColumn && !slices.Contains(im.answerColumns, column) {
			continue
		}
		if other := row[column]; other != "" && other != cells[i] {
			return fmt.Errorf("two columns give %s, as %.40q and %.40q; remove one", column, other, cells[i])
		}
		row[column] = cells[i]
	}
	filled := slices.DeleteFunc(slices.Clone(im.answerColumns), func(column string) bool { return row[column] == "" })
	if len(filled) == 0 {
		im.counts.Blank++
		return nil
	}
	f, err := im.study.formOf(row[questionColumn])
	if err != nil {
		return err
	}
	for _, column := range filled {
		if !slices.ContainsFunc(f.Fields, func(field field) bool { return field.Name == column }) {
			return fmt.Errorf("this question does not ask for %s; leave it empty", column)
		}
	}
	marks, err := f.marks(func(column string) string { return row[column] })
	if err != nil {
		return err
	}
	rater, err := im.rater(row[raterColumn])
	if err != nil {
		return err
	}
	return im.take(f.ID, rater, marks)
}

func (im *importer) rater(named string) (string, error) {
	switch {
	case named != "":
		return raterName(named)
	case im.options.Rater != "":
		return raterName(im.options.Rater)
	}
	return "", errors.New("no rater is named; fill in that column, or give --rater")
}

func (im *importer) take(question, rater string, marks runlog.Marks) error {
	earlier, stored := im.read[question][rater], im.stored[question][rater]
	switch {
	case earlier != nil && !slices.Equal(earlier, marks):
		return fmt.Errorf("an earlier row has another answer by %s to this question; remove one", rater)
	case earlier != nil || slices.Equal(stored, marks):
		im.counts.Known++
	case stored == nil:
		im.counts.New++
		im.changes.Set(question, rater, marks)
	case im.options.Replace:
		im.counts.Replaced++
		im.changes.Set(question, rater, marks)
	default:
		return fmt.Errorf("the log has another answer by %s to this question; give --replace to take this one", rater)
	}
	im.read.Set(question, rater, marks)
	return nil
}
