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
type Imported struct{ New, Replaced, Known, Blank, Rejected int }

func (n Imported) String() string {
	text := fmt.Sprintf("Rows: %d new, %d replacing an answer, %d already known, %d unanswered", n.New, n.Replaced, n.Known, n.Blank)
	if n.Rejected > 0 {
		text += fmt.Sprintf(", %d rejected", n.Rejected)
	}
	return text + "."
}

// Import stores the answers in some CSV files, or none of them if any row is bad.
func (s *Study) Import(ctx context.Context, paths []string, options ImportOptions) (Imported, error) {
	stored, err := s.log.Answers(ctx, s.experiment)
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
	return im.counts, s.log.SaveRatings(ctx, s.experiment, im.changes, im.exclusions...)
}

type importer struct {
	study                 *Study
	options               ImportOptions
	answerColumns         []string
	stored, read, changes runlog.Ratings
	exclusions            []runlog.Exclusion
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
	allowShortRows(table)
	return table.EachRow(func(line int, cells []string) error {
		if err := im.row(columns, cells); err != nil {
			im.faults = append(im.faults, table.ErrorOn(line, err))
		}
		return nil
	})
}

func (im *importer) row(columns, cells []string) error {
	wanted := append([]string{raterColumn, questionColumn, statusColumn, rejectColumn}, im.answerColumns...)
	row := map[string]string{}
	for i, column := range columns {
		if cells[i] == "" || cells[i] == turkEmpty || !slices.Contains(wanted, column) {
			continue
		}
		if other := row[column]; other != "" && other != cells[i] {
			return fmt.Errorf("two columns give %s, as %.40q and %.40q; remove one", column, other, cells[i])
		}
		row[column] = cells[i]
	}
	a, err := im.parse(row)
	switch {
	case isRejected(row):
		// An earlier download may have had it unreviewed, unless it is no proper answer.
		if im.counts.Rejected++; err == nil {
			im.exclusions = append(im.exclusions, runlog.Exclusion{Answer: a})
		}
		return nil
	case errors.Is(err, errBlank):
		im.counts.Blank++
		return nil
	case err != nil:
		return err
	case isApproved(row):
		im.exclusions = append(im.exclusions, runlog.Exclusion{Answer: a, Lifted: true})
	}
	return im.take(a.Question, a.Rater, a.Marks)
}

var errBlank = errors.New("the row is unanswered")

func (im *importer) parse(row map[string]string) (a runlog.Answer, _ error) {
	filled := slices.DeleteFunc(slices.Clone(im.answerColumns), func(column string) bool { return row[column] == "" })
	if len(filled) == 0 {
		return a, errBlank
	}
	f, err := im.study.formOf(row[questionColumn])
	if err != nil {
		return a, err
	}
	for _, column := range filled {
		if !slices.ContainsFunc(f.Fields, func(field field) bool { return field.Name == column }) {
			return a, fmt.Errorf("this question does not ask for %s; leave it empty", column)
		}
	}
	marks, err := f.marks(func(column string) string { return row[column] })
	if err != nil {
		return a, err
	}
	rater, err := im.rater(row[raterColumn])
	return runlog.Answer{Rater: rater, Question: f.ID, Marks: marks}, err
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
