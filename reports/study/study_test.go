package study

import (
	"encoding/csv"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

var design = spec.Study{Systems: []string{"x", "y"}, Ours: "x", Rank: []string{"x", "y", "z"}, Instances: 20, Raters: 2}

// planned logs the systems x, y and z, which never agree, and one that has not run.
func planned(t *testing.T, design *spec.Study) *runlog.Log {
	ctx := t.Context()
	log, err := runlog.Create(ctx, t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, log.Close()) })
	data := &corpus.Dataset{Hash: "h"}
	for i := range 30 {
		data.Test = append(data.Test, corpus.Instance{Input: corpus.Input{
			Record: corpus.Record{{Type: "price", Value: fmt.Sprintf("under_£%d", i)}}, Reference: corpus.Fields("It costs £7 ; not more ."),
		}})
	}
	table := runlog.Table{Dataset: "d", Task: corpus.Describe, Hash: "h"}
	for _, system := range []string{"x", "y", "z", "waiting"} {
		table.Rows = append(table.Rows, runlog.Row{System: system, Runs: []*runlog.Run{{ID: system, Settings: []byte("{}")}}})
	}
	must(t, log.SaveInstances(ctx, data), log.SaveExperiment(ctx, runlog.Experiment{Name: "e", Tables: []runlog.Table{table}, Study: design}))
	for system, text := range map[string]string{"x": "It is cheap", "y": `=1+1 , "dear"`, "z": ""} {
		must(t, log.Add(ctx, runlog.Finished{Run: system, Result: runlog.Result{Outputs: slices.Repeat([]corpus.Sentence{corpus.Fields(text)}, len(data.Test))}}))
	}
	return log
}

func frozen(t *testing.T) *Study {
	s, err := Freeze(t.Context(), planned(t, &design), "e")
	must(t, err)
	return s
}

func (s *Study) stored(t *testing.T) runlog.Ratings {
	ratings, err := s.log.Ratings(t.Context(), "e")
	must(t, err)
	return ratings
}

func TestFreezeRefusals(t *testing.T) {
	for want, design := range map[string]*spec.Study{
		`has no "study"`:                    nil,
		"d: waiting has no finished run":    {Systems: []string{"x", "waiting"}, Instances: 1},
		`no dataset of the study has a row`: {Systems: []string{"x", "swept"}, Instances: 1},
	} {
		if _, err := Freeze(t.Context(), planned(t, design), "e"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOrderIsShuffledForEachRaterAndQuestion(t *testing.T) {
	s := frozen(t)
	ann, bob := s.queue("ann", nil), s.queue("bob", nil)
	if len(ann) != 20*4 || cmp.Equal(ann, bob) || !cmp.Equal(ann, s.queue("ann", nil)) {
		t.Errorf("each rater should have an order of their own, of 80 questions and not %d", len(ann))
	}
	sides := map[[2]string]int{}
	for _, q := range ann[40:60] {
		sides[[2]string{formFor("ann", q).Sentences[0].Text, formFor("bob", q).Sentences[0].Text}]++
	}
	if len(sides) != 4 {
		t.Errorf("the two raters first saw %v", sides)
	}
	full := runlog.Ratings{ann[0].ID: {"bob": {1}, "eve": {1}}, ann[1].ID: {"bob": {1}, "ann": {1}}, ann[2].ID: {"bob": {1}}}
	if !cmp.Equal(ann[1:], s.queue("ann", full)) {
		t.Error("only the question that others have completed should leave the queue")
	}
}

func TestAnswersSurviveTheShuffle(t *testing.T) {
	s := frozen(t)
	rapid.Check(t, func(t *rapid.T) {
		q := rapid.SampledFrom(s.asked).Draw(t, "question")
		f, entries := formFor(rapid.String().Draw(t, "rater"), q), map[string]string{}
		for _, field := range f.Fields {
			entries[field.Name] = rapid.SampledFrom(field.Options).Draw(t, field.Name).Value
		}
		decoded, codeErr := s.formOf(f.code())
		marks, err := decoded.marks(func(name string) string { return entries[name] })
		if err != nil || codeErr != nil || !cmp.Equal(f.entries(marks), entries) {
			t.Fatalf("%v became %v: %v, %v", entries, marks, err, codeErr)
		}
		for i, o := range q.Outputs {
			shown := f.Sentences[slices.IndexFunc(f.Sentences, func(s sentence) bool { return s.Text == o.Text })].Letter
			if q.Kind == runlog.Rank && entries["rank_"+shown] != fmt.Sprint(marks[i]) || q.Kind == runlog.Choose && (entries["better"] == shown) != (marks[i] == 2) {
				t.Fatalf("%v gave %q the mark %d", entries, o.Text, marks[i])
			}
		}
	})
}

func TestALatePostDoesNotUndoItsCorrection(t *testing.T) {
	s := frozen(t)
	raters, err := s.Invite(t.Context(), []string{"ann"})
	must(t, err)
	handler := s.Handler(raters)
	for _, c := range []struct {
		turn, content string
		want          int
	}{{"page=a&post=2", "5", 5}, {"page=a&post=1", "1", 5}, {"page=b&post=1", "3", 3}} {
		request := httptest.NewRequest(http.MethodPost, Link(raters[0])+s.asked[0].ID, strings.NewReader(c.turn+"&style=2&fluency=3&content="+c.content))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		handler.ServeHTTP(httptest.NewRecorder(), request)
		if got := s.stored(t)[s.asked[0].ID]["ann"][0]; got != c.want {
			t.Errorf("after %s the grade is %d", c.turn, got)
		}
	}
}

func TestServerRefusals(t *testing.T) {
	s := frozen(t)
	raters, err := s.Invite(t.Context(), []string{"Ann", " ann"})
	if must(t, err); len(raters) != 1 {
		t.Fatalf("got %v", raters)
	}
	const answer = "content=1&style=2&fluency=3"
	path := Link(raters[0]) + s.asked[0].ID
	for _, c := range []struct {
		path, body, header, value string
		status                    int
	}{
		{path, answer, "Sec-Fetch-Site", "cross-site", http.StatusForbidden},
		{path, answer, "Origin", "http://elsewhere.invalid", http.StatusForbidden},
		{"/rate/ann/" + s.asked[0].ID, answer, "Sec-Fetch-Site", "same-origin", http.StatusNotFound},
		{path + "0", answer, "Sec-Fetch-Site", "same-origin", http.StatusNotFound},
		{path, "content=1&style=2&fluency=6", "Sec-Fetch-Site", "same-origin", http.StatusBadRequest},
		{path, answer + strings.Repeat("&", maxPostBytes), "Sec-Fetch-Site", "same-origin", http.StatusBadRequest},
		{path, answer, "Sec-Fetch-Site", "same-origin", http.StatusSeeOther},
	} {
		request, response := httptest.NewRequest(http.MethodPost, c.path, strings.NewReader(c.body)), httptest.NewRecorder()
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.Header.Set(c.header, c.value)
		s.Handler(raters).ServeHTTP(response, request)
		if saved := len(s.stored(t)) > 0; response.Code != c.status || saved != (c.status == http.StatusSeeOther) {
			t.Errorf("%.100v: got %d, and saved is %v", c, response.Code, saved)
		}
	}
}

// filled returns Ann's sheet, with its header, answered throughout.
func filled(t *testing.T, s *Study) [][]string {
	var exported strings.Builder
	must(t, s.Export(t.Context(), &exported, "Ann"))
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(exported.String(), "\ufeff"))).ReadAll()
	must(t, err)
	for i, row := range rows[1:] {
		f, err := s.formOf(row[len(row)-1])
		must(t, err)
		for j, field := range f.Fields {
			row[slices.Index(rows[0], field.Name)] = field.Options[(i+j)%len(field.Options)].Value
		}
	}
	return rows
}

func encoded(t *testing.T, rows [][]string, separator rune) string {
	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma, w.UseCRLF = separator, separator == ';'
	must(t, w.WriteAll(rows))
	return text.String()
}

func (s *Study) importText(t *testing.T, text string, options ImportOptions) (Imported, error) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("f.csv", []byte(text), 0o666))
	return s.Import(t.Context(), []string{"f.csv"}, options)
}

func TestResavedSheetsImportTheSame(t *testing.T) {
	clean := frozen(t)
	rows := filled(t, clean)
	if text := encoded(t, rows, ','); !strings.Contains(text, `"'=1+1, ""dear"""`) || !strings.Contains(text, "price: under £") {
		t.Errorf("sentences should be plain text, and never a formula:\n%.900s", text)
	}
	_, err := clean.importText(t, encoded(t, rows, ','), ImportOptions{})
	must(t, err)

	resaved := func(fraction string, header func(string) string) [][]string {
		var changed [][]string
		for i, row := range rows {
			row = slices.Clone(row)
			for j, cell := range row {
				if i == 0 {
					row[j] = header(cell)
				} else if corpus.IsNumber(cell) {
					row[j] += fraction
				}
			}
			slices.Reverse(row)
			changed = append(changed, row)
		}
		return changed
	}
	turk := strings.NewReplacer("rater", "WorkerId", "question", "Input.question", "content", "Answer.content").Replace
	var answers strings.Builder
	must(t, clean.ExportAnswers(t.Context(), &answers))
	for name, text := range map[string]string{
		"spreadsheet":   "\ufeff" + encoded(t, resaved(".0", strings.ToUpper), ';'),
		"decimal comma": "Ann's ratings\n\n" + encoded(t, resaved(",00", strings.ToLower), '\t') + "\t\t\n",
		"crowd":         encoded(t, resaved("", turk), ','),
		"all answers":   answers.String(),
	} {
		s := frozen(t)
		first, err := s.importText(t, text, ImportOptions{})
		again, errAgain := s.importText(t, text, ImportOptions{})
		must(t, err, errAgain)
		if first != (Imported{New: 80}) || again != (Imported{Known: 80}) || !cmp.Equal(clean.stored(t), s.stored(t)) {
			t.Errorf("%s: got %+v and then %+v, with %s", name, first, again, cmp.Diff(clean.stored(t), s.stored(t)))
		}
	}
}

func TestBadRowsAreNamedAndNothingIsImported(t *testing.T) {
	s := frozen(t)
	rows := filled(t, s)
	set := func(line int, column, value string) { rows[line-1][slices.Index(rows[0], column)] = value }
	set(3, "style", "4.5")
	set(4, "fluency", "")
	set(5, "better", "a")
	set(6, "rater", "")
	set(7, "question", "q0-0")
	set(50, "question", rows[49][len(rows[0])-1][:18]+"11")
	rows = append(rows, slices.Clone(rows[1]))
	set(82, "content", "5")
	_, err := s.importText(t, encoded(t, rows, ','), ImportOptions{})
	for _, want := range []string{
		`f.csv:3: style is "4.5"; give 1, 2, 3, 4 or 5`, "f.csv:4: fluency is empty", "f.csv:5: this question does not ask for better",
		"f.csv:6: no rater", `f.csv:7: "q0-0" is not a question`, `f.csv:50: "q`, "f.csv:82: an earlier row has another answer by ann",
	} {
		if err == nil || !strings.Contains(err.Error(), want) || len(s.stored(t)) > 0 {
			t.Fatalf("got %v, want %s", err, want)
		}
	}
}

func TestImportReplacesOnlyWhenAsked(t *testing.T) {
	s := frozen(t)
	id := s.asked[0].ID
	sheet := func(fluency string) string { return "question,content,style,fluency\n" + id + "-0,1,2," + fluency }
	_, err := s.importText(t, sheet("3"), ImportOptions{Rater: "Bob"})
	must(t, err)
	if _, err := s.importText(t, sheet("4"), ImportOptions{Rater: "bob"}); err == nil || !strings.Contains(err.Error(), "--replace") {
		t.Errorf("got %v", err)
	}
	n, err := s.importText(t, sheet("4"), ImportOptions{Rater: "bob", Replace: true})
	if err != nil || n.Replaced != 1 || !cmp.Equal(s.stored(t), runlog.Ratings{id: {"bob": {1, 2, 4}}}) {
		t.Errorf("got %+v, %v and %v", n, err, s.stored(t))
	}
}

func TestAQuestionKeepsItsIDWhenOnlyItsSpacingChanges(t *testing.T) {
	studyOf := func(texts ...string) *runlog.Study {
		s := &runlog.Study{}
		for _, text := range texts {
			s.Questions = append(s.Questions, ask(runlog.Grade, runlog.Question{}, runlog.Output{Text: text}))
		}
		return s
	}
	earlier, now := studyOf("A five - star inn.", "An inn."), studyOf("A five-star inn.", "A pub.")
	keepIDs(now, earlier)
	if now.Questions[0].ID != earlier.Questions[0].ID || now.Questions[1].ID == earlier.Questions[1].ID {
		t.Errorf("got %v after %v", now.Questions, earlier.Questions)
	}
}
