package render

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/reports/study"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

var design = spec.Study{
	Systems: []string{"feeble", "flawless", "proposed"}, Ours: "proposed", Rank: []string{"feeble", "proposed", "flawless"},
	Instances: 80, Raters: 3,
}

// studied has four instances, of which its systems get the first 1, 4 and 3 right.
func studied(t *testing.T) *fixture {
	f := newFixture(t, 4)
	f.table.Published = []spec.Figure{
		{System: "proposed", Score: "style_grade", Mean: 4.53}, {System: "proposed against feeble", Score: "better", Mean: 67.5},
		{System: "study", Score: "agreement", Mean: 80.2},
	}
	for i, right := range []int{1, 4, 3} {
		f.add(runlog.Row{System: design.Systems[i]}, `{}`, f.right(right))
	}
	f.save(runlog.Experiment{Study: &design})
	return f
}

func isRight(sentence string) bool { return !strings.Contains(sentence, "had 7 points") }

// answer rates the questions about some instances, and likes the right sentences.
func (f *fixture) answer(positions ...int) {
	study, err := f.log.Study(f.t.Context(), "my trial")
	must(f.t, err)
	ratings := runlog.Ratings{}
	for _, q := range study.Questions {
		var marks runlog.Marks
		for _, o := range q.Outputs {
			marks = append(marks, map[bool]int{true: 2, false: 1}[isRight(o.Text)])
		}
		if q.Kind == runlog.Grade {
			marks = slices.Repeat(marks, 3)
		}
		if q.Asked() && slices.Contains(positions, q.Position) {
			ratings.Set(q.ID, "ann", marks)
		}
	}
	must(f.t, f.log.SaveRatings(f.t.Context(), "my trial", ratings))
}

func rated(t *testing.T) *fixture {
	f := studied(t)
	_, err := study.Freeze(t.Context(), f.log, "my trial")
	must(t, err)
	f.answer(0, 1, 2, 3)
	return f
}

func reportOf(t *testing.T, f *fixture) Report {
	r, err := Read(t.Context(), f.log, "my trial")
	must(t, err)
	return r
}

// summary gives an evaluation's text without its intervals, one grid line to a line.
func digest(e study.Evaluation) string {
	lines := slices.Clone(e.Warnings)
	for _, p := range e.Panels {
		for _, g := range p.Grids {
			for _, line := range g.Lines {
				var texts []string
				for _, field := range line.Fields {
					texts = append(texts, field.Text)
				}
				lines = append(lines, strings.TrimRight(strings.Join(texts, "|"), "|"))
			}
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// press types keys, and waits for the page that they lead to.
func (b tab) press(keys string) {
	b.Helper()
	_, err := chromedp.RunResponse(b.ctx, chromedp.KeyEvent(keys))
	must(b.T, err)
}

// keys answers the page's question as the scripted rater 0, 1 or 2 does.
func (b tab) keys(rater int) string {
	task, first := b.text("h1"), isRight(b.text(".sentences li:first-child"))
	pick := func(ifRight, ifWrong string) string { return map[bool]string{true: ifRight, false: ifWrong}[first] }
	switch {
	case strings.HasPrefix(task, "Grade"):
		return []string{pick("545", "143"), pick("545", "243"), pick("455", "153")}[rater]
	case strings.HasPrefix(task, "Rank"):
		return pick("21", "12")
	case rater == 2:
		return "n"
	}
	return pick("a", "B")
}

func TestThreeRatersCompleteAStudy(t *testing.T) {
	f := studied(t)
	s, err := study.Freeze(t.Context(), f.log, "my trial")
	must(t, err)
	raters, err := s.Invite(t.Context(), nil)
	must(t, err)
	var (
		sent strings.Builder
		mu   sync.Mutex
	)
	handler := s.Handler(raters)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, r)
		mu.Lock()
		defer mu.Unlock()
		fmt.Fprint(&sent, response.Header(), response.Body)
		for name, values := range response.Header() {
			w.Header()[name] = values
		}
		w.WriteHeader(response.Code)
		_, _ = io.Copy(w, response.Body)
	}))
	t.Cleanup(server.Close)

	b := browse(t, server.URL, study.Link(raters[0]))
	const questions = 7 + 3 + 3 // distinct outputs, distinct pairs, and instances with two outputs to rank
	for i, rater := range raters {
		for n := range questions {
			if n == 0 || i == 0 && n == 5 { // The first rater stops midway, and comes back.
				must(t, chromedp.Do(b.ctx, chromedp.Navigate(server.URL+study.Link(rater))))
				b.press(kb.ArrowRight)
				contains(t, b.text("#count"), fmt.Sprintf("%d of %d", n, questions))
			}
			keys := b.keys(i)
			switch {
			case i == 1 && n == 1: // a slip, and its correction
				b.press("222")
				b.press(kb.ArrowLeft)
				contains(t, b.text(":has(> :checked)"), "2 Bad 2 Bad 2 Bad")
				keys += kb.ArrowRight
			case i == 2 && n == 1: // a post that fails once, and its retry
				b.eval(`(real => window.fetch = () => { window.fetch = real; return Promise.reject(); })(fetch)`)
				must(t, chromedp.Do(b.ctx, chromedp.KeyEvent(keys)))
				contains(t, b.text("[role=status]"), "Not saved")
				keys = keys[2:]
			}
			b.press(keys)
		}
		contains(t, b.text("h1"), "That is all")
	}

	mu.Lock()
	defer mu.Unlock()
	contains(t, sent.String(), "&lt;/script&gt;&lt;b&gt;")
	for _, secret := range append([]string{"my trial"}, design.Systems...) {
		if strings.Contains(sent.String(), secret) {
			t.Errorf("the browser was sent %q", secret)
		}
	}
	// A right sentence's content is (5+5+4)/3, and a wrong one's (1+2+1)/3. Two of
	// three raters choose the right one.
	contains(t, digest(reportOf(t, f).Evaluations[0]), `feeble|2.17|4.33|3.50|4|12
flawless|4.67|4.33|5.00|4|12
proposed|3.83|4.33|4.50|4|12
published||4.53
Krippendorff's α|0.72|−0.43|1.00
feeble|33.3|66.7|0.0|2, 2, 0|0.500|6|−0.25
published|67.5
flawless|0.0|83.3|16.7|0, 3, 1|1.000|3|0.00
proposed above feeble|50.0|50.0|0.0|2, 2, 0|0.500|9|–
flawless above feeble|75.0|25.0|0.0|3, 1, 0|0.250|9|–
flawless above proposed|25.0|75.0|0.0|1, 3, 0|1.000|9|–
All pairs|50.0|50.0|0.0|3, 1, 0|0.250|9|–
published|80.2
Recall↑|1.00|–|1.00|7|100.0|6
`, "Perplexity↓|−1.00|–|−1.00|7|0.0|6")
}

func TestStandInIsApartFromTheRatings(t *testing.T) {
	f := studied(t)
	before := reportOf(t, f)
	contains(t, digest(before.Evaluations[0]), "Nobody has rated", "proposed|–|–|–|0|0\npublished||4.53\n")
	contains(t, before.Evaluations[1].Title, "Automatic")
	contains(t, digest(before.Evaluations[1]), `No person`, `feeble|2.00|2.00
flawless|5.00|5.00
proposed|4.00|4.00
feeble|50.0|50.0|0.0|2, 2, 0|0.500
flawless|0.0|75.0|25.0|0, 3, 1|1.000
`)
	if diff := cmp.Diff(before.Evaluations[1], reportOf(t, rated(t)).Evaluations[1]); diff != "" {
		t.Errorf("ratings changed the stand-in: %s", diff)
	}
}

func TestTiesDoNotSwampTheFirstAnswers(t *testing.T) {
	f := studied(t)
	_, err := study.Freeze(t.Context(), f.log, "my trial")
	must(t, err)
	f.answer(1) // one of the two pairs with feeble that differ, beside two that do not
	contains(t, digest(reportOf(t, f).Evaluations[0]), "feeble|50.0|50.0|0.0|1, 1, 0|", "flawless|–|–|–|")
}

func TestRetrainingMovesNoRating(t *testing.T) {
	f := rated(t)
	before := digest(reportOf(t, f).Evaluations[0])
	f.table.Rows = f.table.Rows[1:]
	f.add(runlog.Row{System: "feeble"}, `{"better":true}`, f.right(4))
	for _, study := range []*spec.Study{nil, &design} {
		f.save(runlog.Experiment{Study: study})
		contains(t, digest(reportOf(t, f).Evaluations[0]), "have changed since rating began", before)
	}

	_, err := study.Freeze(t.Context(), f.log, "my trial")
	must(t, err)
	renewed := digest(reportOf(t, f).Evaluations[0])
	if !strings.HasPrefix(renewed, "feeble|2.00|2.00|2.00|4|4\n") {
		t.Errorf("the answers to unchanged questions should count, with no warning:\n%s", renewed)
	}
}
