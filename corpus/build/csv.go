package build

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	separators = ",;\t|"
	// maxTitleLines is how far down the header may be.
	maxTitleLines = 20
	// maxHeaderBytes keeps a file with no line feeds from being parsed as one row.
	maxHeaderBytes = 64 << 10
)

// A sheet is a CSV file from its header on.
type sheet struct {
	file
	header    []string
	line      int // of the header
	body      string
	separator rune
}

// findSheet finds the header: the first row, with any separator, that has one of the
// wanted columns and some other.
func findSheet(f file, wanted []string) (*sheet, error) {
	s := &sheet{file: f, body: f.text}
	for s.line = 1; s.line <= maxTitleLines && s.body != ""; s.line++ {
		var line string
		line, s.body, _ = strings.Cut(s.body, "\n")
		if strings.Contains(strings.TrimSpace(line), "\r") {
			return nil, f.errorOn(s.line, errors.New("lines end in a carriage return alone; save the file with LF or CRLF"))
		}
		for _, s.separator = range separators {
			row, err := s.reader(line[:min(len(line), maxHeaderBytes)]).Read()
			if s.header = trim(row); err == nil && len(s.header) > 1 && s.column(wanted...) >= 0 {
				return s, nil
			}
		}
	}
	return nil, f.errorOn(1, fmt.Errorf("no header with a column %s and others, split by comma, semicolon, tab or bar; name the sentences' column with --text",
		strings.Join(wanted, " or ")))
}

func (s *sheet) reader(text string) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = s.separator, -1, s.separator != '\t'
	return r
}

// column returns the place of the first of the names that the header has, or -1.
func (s *sheet) column(names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(s.header, func(h string) bool { return strings.EqualFold(h, name) }); i >= 0 {
			return i
		}
	}
	return -1
}

// eachRow passes on each row that has content, with one cell for each column, and
// adds the file and line to any error.
func (s *sheet) eachRow(use func(line int, cells []string) error) error {
	rows, width := s.reader(s.body), len(s.header)
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return s.errorOn(s.line+bad.StartLine, fmt.Errorf(`%w; put the whole cell in quotes, and double those inside it`, bad.Err))
		} else if err != nil {
			return err
		}
		line, _ := rows.FieldPos(0)
		line += s.line
		switch filled := trim(row); {
		case len(filled) == 0, slices.Equal(filled, s.header): // Joined files repeat their header.
		case len(filled) > width || len(row) < width:
			err = fmt.Errorf("%d cells, but the header has %d; a cell that holds %q needs quotes", len(row), width, s.separator)
		default:
			err = use(line, row[:width])
		}
		if err != nil {
			return s.errorOn(line, err)
		}
	}
}

// trim trims the cells in place, and returns the row without the empty ones at its end.
func trim(row []string) []string {
	end := 0
	for i := range row {
		if row[i] = strings.TrimSpace(row[i]); row[i] != "" {
			end = i + 1
		}
	}
	return row[:end]
}
