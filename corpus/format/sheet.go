package format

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

// A Sheet is a CSV file from its header on, as people and their spreadsheets save it.
type Sheet struct {
	File
	Header []string
	Line   int // of the header
	// Optional is how many columns at the end a row may lack.
	Optional int

	body      string
	separator rune
}

// FindSheet finds the header: the first row, with any separator, that has one of the
// wanted columns and some other, or else that has nothing but one of those that can stand
// alone. The advice ends the error if there is none.
func FindSheet(f File, wanted []string, advice string, alone ...string) (*Sheet, error) {
	var single *Sheet
	s := &Sheet{File: f, body: f.Text}
	for s.Line = 1; s.Line <= maxTitleLines && s.body != ""; s.Line++ {
		var line string
		line, s.body, _ = strings.Cut(s.body, "\n")
		if strings.Contains(strings.TrimSpace(line), "\r") {
			return nil, f.ErrorOn(s.Line, errors.New("lines end in a carriage return alone; save the file with LF or CRLF"))
		}
		for _, s.separator = range separators {
			row, err := s.reader(line[:min(len(line), maxHeaderBytes)]).Read()
			if s.Header = trim(row); err == nil && len(s.Header) > 1 && s.Column(wanted...) >= 0 {
				return s, nil
			}
			if single == nil && len(s.Header) == 1 && s.Column(alone...) == 0 {
				single = new(*s)
			}
		}
	}
	if single != nil {
		return single, nil
	}
	return nil, f.ErrorOn(1, fmt.Errorf("no header with a column %s and others, split by comma, semicolon, tab or bar; %s",
		strings.Join(wanted, " or "), advice))
}

func (s *Sheet) reader(text string) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = s.separator, -1, s.separator != '\t'
	return r
}

// Column returns the place of the first of the names that the header has, or -1.
func (s *Sheet) Column(names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(s.Header, func(h string) bool { return strings.EqualFold(h, name) }); i >= 0 {
			return i
		}
	}
	return -1
}

// EachRow passes on each row that has content, with one cell for each column, and
// adds the file and line to any error.
func (s *Sheet) EachRow(use func(line int, cells []string) error) error {
	rows, width := s.reader(s.quoted()), len(s.Header)
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return s.ErrorOn(s.Line+bad.StartLine, fmt.Errorf(`%w; put the whole cell in quotes, and double those inside it`, bad.Err))
		} else if err != nil {
			return err
		}
		line, _ := rows.FieldPos(0)
		line += s.Line
		switch filled := trim(row); {
		case len(filled) == 0, slices.Equal(filled, s.Header): // Joined files repeat their header.
		case len(filled) > width || len(row) < width-s.Optional:
			err = fmt.Errorf("%d cells, but the header has %d; a cell that holds %q needs quotes", len(row), width, s.separator)
		default:
			err = use(line, append(filled, make([]string, width-len(filled))...))
		}
		if err != nil {
			return s.ErrorOn(line, err)
		}
	}
}

// quoted returns the body as CSV. Programs that write tabs often know nothing of quoting, and
// then each quote is part of its cell.
func (s *Sheet) quoted() string {
	if s.separator != '\t' || !strings.Contains(s.body, `"`) {
		return s.body
	}
	if _, err := s.reader(s.body).ReadAll(); err == nil {
		return s.body
	}
	var body strings.Builder
	quote := strings.NewReplacer(`"`, `""`, "\t", "\"\t\"")
	for line := range strings.Lines(s.body) {
		body.WriteString(`"` + quote.Replace(strings.TrimRight(line, "\r\n")) + "\"\n")
	}
	return body.String()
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

// CellText keeps a spreadsheet from taking a cell's text for a formula.
func CellText(text string) string {
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
