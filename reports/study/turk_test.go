package study

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

// batch lays out rows as Mechanical Turk does. QID stands for a question of grades.
func batch(s *Study, rows ...string) string {
	const header = `"HITId","WorkerId","AssignmentStatus","Input.content","Input.rater","Input.question",` +
		`"Answer.better","Answer.content","Answer.fluency","Answer.style","Answer.verdict","Approve","Reject"`
	return header + "\n" + strings.ReplaceAll(strings.Join(rows, "\n"), "QID", s.asked[0].ID+"-0") + "\n"
}

func TestRejectedAssignmentsNeverCount(t *testing.T) {
	s := frozen(t)
	early := batch(s, "H,A1,Submitted,,,QID,{},1,3,2", "H,A2,Submitted,,,QID,,5,5,5,good")
	late := batch(s, "H,A1,Approved,,,QID,{},1,3,2", "H,A2,Rejected,,,QID,,5,5,5,good",
		"H,A3,Rejected,,,QID,,spam", "H,A4,Submitted,,,QID,,4,4,4,,,too quick", "H,A5,Submitted,,,QID")
	one, both := map[string]runlog.Marks{"a1": {1, 2, 3}}, map[string]runlog.Marks{"a1": {1, 2, 3}, "a2": {5, 5, 5}}
	for i, step := range []struct {
		text    string
		counts  Imported
		ratings map[string]runlog.Marks
	}{
		{early, Imported{New: 2}, both},
		{strings.Replace(late, "AssignmentStatus", "Assignment Status", 1), Imported{Known: 1, Rejected: 3, Blank: 1}, one},
		{late, Imported{Known: 1, Rejected: 3, Blank: 1}, one},
		{early, Imported{Known: 2}, one},
		{batch(s, "H,A2,Approved,,,QID,,5,5,5"), Imported{Known: 1}, both},
	} {
		counts, err := s.importText(t, step.text, ImportOptions{})
		if got := s.stored(t)[s.asked[0].ID]; err != nil || counts != step.counts || !cmp.Equal(got, step.ratings) {
			t.Fatalf("import %d: got %+v, %v and %v", i, counts, err, got)
		}
	}
}

func TestBadBatches(t *testing.T) {
	s := frozen(t)
	for want, text := range map[string]string{
		"f.csv:2: 4 cells, but the header has 13": batch(s, "H,A1,Approved,"),
		"f.csv:2: style is empty":                 batch(s, "H,A1,Approved,,,QID,,1,3"),
		"f.csv:1: no column holds answers":        "WorkerId,Input.question,Input.content,Answer.taskAnswers\nA1,q,,[]\n",
	} {
		if _, err := s.importText(t, text, ImportOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnExcludedRatersAnswersAreKept(t *testing.T) {
	s, ctx := frozen(t), t.Context()
	text := batch(s, "H,A1,Approved,,,QID,,1,3,2", "H,A2,Approved,,,QID,,5,5,5")
	_, err := s.importText(t, text, ImportOptions{})
	raters, inviteErr := s.Invite(ctx, []string{"A2"})
	must(t, err, inviteErr)
	all := s.stored(t)
	if err := s.Exclude(ctx, []string{"A1", "A9"}, false); err == nil || !cmp.Equal(all, s.stored(t)) {
		t.Errorf("an unknown rater gave %v", err)
	}

	must(t, s.Exclude(ctx, []string{"A2"}, false))
	counts, err := s.importText(t, text, ImportOptions{})
	progress, progressErr := s.Progress(ctx)
	must(t, err, progressErr)
	if counts != (Imported{Known: 2}) || progress != "Raters: 1. Answers: 1. Questions with the 2 that each needs: 0 of 80. Answers left out: 1. Raters who gave them: 1." {
		t.Errorf("got %+v and %q", counts, progress)
	}
	response := httptest.NewRecorder()
	if s.Handler(raters).ServeHTTP(response, httptest.NewRequest(http.MethodGet, Link(raters[0]), nil)); response.Code != http.StatusNotFound {
		t.Errorf("the rater's link answers %d", response.Code)
	}

	if must(t, s.Exclude(ctx, []string{"a2"}, true)); !cmp.Equal(all, s.stored(t)) {
		t.Errorf("got %v", s.stored(t))
	}
}
