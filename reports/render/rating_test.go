package render

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ctrltext/ctrltext/reports/study"
)

// A desk serves a study to a tab. Its page waits for [desk.read], however fast the machine is.
type desk struct {
	tab
	*fixture
	links []string
	// fault, unless nil, stands in for the server.
	fault atomic.Pointer[http.HandlerFunc]
	mu    sync.Mutex
	sent  strings.Builder
}

// serve takes pairs of strings to replace in the page's scripts.
func serve(t *testing.T, changes ...string) *desk {
	d := &desk{fixture: studied(t)}
	s, err := study.Freeze(t.Context(), d.log, "my trial")
	must(t, err)
	raters, err := s.Invite(t.Context(), nil)
	must(t, err)
	handler := s.Handler(raters)
	paced := strings.NewReplacer(append(changes, "readingTime = 600", "readingTime = 1e6", "retryAfter = 1500", "retryAfter = 50", "patience = 4000", "patience = 1e5")...)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := d.fault.Load(); fault != nil && r.Method == http.MethodPost {
			(*fault)(w, r)
			return
		}
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, r)
		d.mu.Lock()
		defer d.mu.Unlock()
		fmt.Fprint(&d.sent, response.Header(), response.Body)
		maps.Copy(w.Header(), response.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(response.Code)
		_, _ = paced.WriteString(w, response.Body.String())
	}))
	t.Cleanup(server.Close)
	for _, rater := range raters {
		d.links = append(d.links, server.URL+study.Link(rater))
	}
	d.tab = browse(t, d.links[0])
	return d
}

var (
	stopped http.HandlerFunc = func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	hung    http.HandlerFunc = func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}
)

// turn does something, and waits for the page that it leads to.
func (d *desk) turn(act func()) {
	d.Helper()
	d.eval(`window.left = true`)
	act()
	d.await(`!window.left && document.readyState === "complete"`)
}

func (d *desk) press(keys string) { d.Helper(); d.turn(func() { d.keys(keys) }) }

// read lets the time pass in which the page takes no choice.
func (d *desk) read() { d.eval(`document.getAnimations().forEach(a => a.finish())`) }

func (d *desk) says(text string) {
	d.Helper()
	d.await(fmt.Sprintf(`document.querySelector("[role=status]").textContent.startsWith(%q)`, text))
}

// holds checks all the answers in the log.
func (d *desk) holds(want string) {
	d.Helper()
	ratings, err := d.log.Ratings(d.Context(), "my trial")
	must(d.T, err)
	var all []string
	for _, answers := range ratings {
		all = append(all, fmt.Sprint(answers["rater-1"]))
	}
	if slices.Sort(all); strings.Join(all, " ") != want {
		d.Errorf("the log holds %s, want %s", all, want)
	}
}

func TestAnAnswerIsKeptUntilItIsSaved(t *testing.T) {
	d := serve(t)
	d.resize(360, 400)
	d.press(right)
	d.read()
	d.keys("2")
	d.click("header button", 1)
	contains(t, d.text("dialog"), "Content It states every fact", "Good: “Fern serves Thai food.”", "Ranking by reading level")
	d.keys("1") // Nothing reaches the question behind the instructions.
	d.click("dialog button", 1)
	d.turn(d.reload)
	d.read()

	d.fault.Store(&stopped)
	d.keys("45")
	d.says("Not saved")
	if d.eval(`document.querySelector("[role=status]").getBoundingClientRect().bottom <= innerHeight`) != "true" {
		t.Error("the fault is off the screen")
	}
	d.read()
	d.keys("2")
	d.fault.Store(nil)
	d.says("Saved")
	d.keys("45") // the rest of a second try
	d.says("Saved")
	d.holds("[2 4 5]")
	d.equal("#count", "1 of 13 saved")

	// The tab is closed on a correction that could not be saved.
	d.fault.Store(&stopped)
	d.keys("331331")
	d.says("Not saved")
	d.visit("about:blank")
	d.fault.Store(nil)
	d.visit(d.links[0])
	d.await(`localStorage.length === 0`)
	d.holds("[3 3 1]")
}

func TestAHungServerIsAskedAgain(t *testing.T) {
	d := serve(t, "AbortSignal.timeout(patience)", "AbortSignal.timeout(posts > 1 ? patience : 50)")
	d.press(right)
	d.read()
	d.fault.Store(&hung)
	d.eval(`window.setTimeout = resume => window.resume = resume`)
	d.keys("123")
	d.says("Not saved")
	d.fault.Store(nil)
	d.eval(`window.resume()`)
	d.says("Saved")
	d.holds("[1 2 3]")
}

func TestNoInputReachesAnUnreadQuestion(t *testing.T) {
	d := serve(t)
	d.press(right)
	d.read()
	d.keys("12")
	const option = ".field:last-child label:nth-child(3)"
	d.turn(func() { d.click(option, 2) })
	d.click(option, 1) // a second click that came late
	d.keys("555")
	if chosen := d.text(":has(> :checked)"); chosen != "" {
		t.Errorf("the next question has got %s", chosen)
	}
	d.holds("[1 2 3]")

	// This question is begun here, and answered elsewhere.
	d.read()
	d.keys("2")
	response, err := http.PostForm(d.eval(`location`), url.Values{"content": {"5"}, "style": {"5"}, "fluency": {"5"}})
	must(t, err)
	must(t, response.Body.Close())
	d.turn(d.reload)
	d.says("Saved")
	d.holds("[1 2 3] [5 5 5]")
}

// choice answers the page's question as the scripted rater 0, 1 or 2 does.
func (d *desk) choice(rater int) string {
	task, first := d.text("h1"), isRight(d.text(".sentences li:first-child"))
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
	if os.Getenv("CTRLTEXT_TEST_BROWSER") == "" {
		t.Skip("turns some fifty pages: set CTRLTEXT_TEST_BROWSER to chromium or firefox")
	}
	d := serve(t)
	f := d.fixture
	const questions = 7 + 3 + 3 // distinct outputs, distinct pairs, and instances with two outputs to rank
	for i, link := range d.links {
		for n := range questions {
			if n == 0 || i == 0 && n == 5 { // The first rater stops midway, and comes back.
				d.visit(link)
				d.press(right)
				contains(t, d.text("#count"), fmt.Sprintf("%d of %d", n, questions))
			}
			keys := d.choice(i)
			if d.read(); i == 1 && n == 1 { // a slip, and its correction
				d.press("222")
				d.press(left)
				contains(t, d.text(":has(> :checked)"), "2 Bad 2 Bad 2 Bad")
				d.read()
				keys += right
			}
			d.press(keys)
		}
		contains(t, d.text("h1"), "That is all")
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	contains(t, d.sent.String(), "&lt;/script&gt;&lt;b&gt;", "<small>points</small>")
	for _, secret := range append([]string{"my trial"}, design.Systems...) {
		if strings.Contains(d.sent.String(), secret) {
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
