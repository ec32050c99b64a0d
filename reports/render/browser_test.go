package render

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// A browser has one tab, which all the tests share. It can resolve no host.
type browser interface {
	navigate(address string) error
	evaluate(expression string) (string, error)
	send(keys string) error
	// point moves the mouse, and clicks some times.
	point(x, y float64, clicks int) error
	setSize(width, height int) error
	// complaints returns what pages have logged, and asked of other sites, since the last call.
	complaints() []string
	quit()
}

// The arrow keys, as WebDriver writes them.
const (
	left  = "\ue012"
	right = "\ue014"
)

var (
	errNoBrowser = errors.New("the browser is not installed; .ci/run shows how to get it")
	started      browser
	start        = sync.OnceValue(func() (err error) {
		if os.Getenv("CTRLTEXT_TEST_BROWSER") == "firefox" {
			started, err = startFirefox()
		} else {
			started, err = startChromium()
		}
		return err
	})
)

func TestMain(m *testing.M) {
	if m.Run(); started != nil {
		started.quit()
	}
}

func installed(names ...string) (string, error) {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errNoBrowser
}

// A tab is the browser in one test.
type tab struct {
	*testing.T
	browser
}

func open(t *testing.T, page string) tab {
	path := filepath.Join(t.TempDir(), "index.html")
	must(t, os.WriteFile(path, []byte(page), 0o666))
	return browse(t, "file://"+path)
}

func browse(t *testing.T, address string) tab {
	if errors.Is(start(), errNoBrowser) {
		t.Skip(errNoBrowser)
	}
	must(t, start())
	b := tab{t, started}
	b.resize(500, 400)
	b.visit(address)
	t.Cleanup(func() {
		b.visit("about:blank")
		for _, complaint := range b.complaints() {
			t.Error(complaint)
		}
	})
	return b
}

func (b tab) visit(address string)     { b.Helper(); must(b.T, b.navigate(address)) }
func (b tab) keys(keys string)         { b.Helper(); must(b.T, b.send(keys)) }
func (b tab) resize(width, height int) { b.Helper(); must(b.T, b.setSize(width, height)) }
func (b tab) reload()                  { b.eval(`setTimeout(() => location.reload())`) }

func (b tab) eval(expression string) string {
	b.Helper()
	value, err := b.evaluate("String(" + expression + ")")
	must(b.T, err)
	return value
}

// await outlasts the errors of a page that is turning.
func (b tab) await(condition string) {
	b.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		holds, err := b.evaluate("String(Boolean(" + condition + "))")
		if holds == "true" {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("at %s it never held that %s; %v, %q", b.eval("location"), condition, err, b.complaints())
		}
	}
}

// text joins the text of all that a selector matches.
func (b tab) text(selector string) string {
	b.Helper()
	return squeezed(b.eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.innerText ?? e.textContent).join(" ")`, selector)))
}

// click scrolls to an element, and points at its centre.
func (b tab) click(selector string, times int) {
	b.Helper()
	b.pointAt(fmt.Sprintf(`(e => (e.scrollIntoView({block: "center", inline: "center"}), e = e.getBoundingClientRect(), [e.x + e.width / 2, e.y + e.height / 2]))(document.querySelector(%q))`, selector), times)
}

// pointAt takes an expression that gives an x and a y.
func (b tab) pointAt(where string, clicks int) {
	b.Helper()
	var x, y float64
	_, err := fmt.Sscanf(b.eval(where), "%g,%g", &x, &y)
	must(b.T, err, b.point(x, y, clicks))
}

// set chooses the option with a label, or types into a field.
func (b tab) set(section, name, label string) {
	b.Helper()
	b.eval(fmt.Sprintf(`((field, label) => {
		field.value = field.options ? [...field.options].find(o => o.text === label).value : label;
		field.dispatchEvent(new Event("input", {bubbles: true}));
	})(document.querySelector("#%s [name=%s]"), %q)`, section, name, label))
}
