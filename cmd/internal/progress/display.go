// Package progress shows how work goes.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/mattn/go-isatty"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

const (
	barSteps = 1000
	// lineInterval is how often progress is printed where there are no bars.
	lineInterval = 30 * time.Second
)

// A Display shows progress as bars on a terminal, and as plain lines elsewhere.
type Display struct {
	out  io.Writer
	bars *mpb.Progress // nil off a terminal

	mu     sync.Mutex
	meters map[string]*meter
}

type meter struct {
	bar              *mpb.Bar
	started, printed time.Time
}

// New returns a display, which must be closed.
func New(out io.Writer) *Display {
	d := &Display{out: out, meters: map[string]*meter{}}
	if file, ok := out.(*os.File); ok && isatty.IsTerminal(file.Fd()) {
		d.bars = mpb.New(mpb.WithOutput(out), mpb.WithWidth(24))
		d.out = d.bars // which prints above the bars
	}
	return d
}

func (d *Display) printf(format string, args ...any) {
	d.mu.Lock()
	defer d.mu.Unlock()
	fmt.Fprintf(d.out, format+"\n", args...)
}

// Set shows how much of the named work is done, from 0 to 1.
func (d *Display) Set(name string, done float64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	m := d.meters[name]
	if m == nil {
		m = d.newMeter(name)
		d.meters[name] = m
	}
	switch {
	case m.bar != nil:
		m.bar.SetCurrent(int64(min(max(done, 0), 1) * (barSteps - 1))) // A full bar could not be moved again.
	case time.Since(m.printed) > lineInterval:
		m.printed = time.Now()
		fmt.Fprintln(d.out, name+":", m.status(done))
	}
}

func (d *Display) newMeter(name string) *meter {
	m := &meter{started: time.Now(), printed: time.Now()}
	if d.bars != nil {
		m.bar = d.bars.AddBar(barSteps,
			mpb.PrependDecorators(decor.Name(name, decor.WCSyncSpaceR)),
			mpb.AppendDecorators(decor.Any(func(s decor.Statistics) string { return m.status(float64(s.Current) / barSteps) })))
	}
	return m
}

func (m *meter) status(done float64) string {
	if done < 0.002 {
		return "starting"
	}
	left := time.Duration(float64(time.Since(m.started)) * max(1-done, 0) / done)
	return fmt.Sprintf("%.0f%%, %s left", 100*done, left.Round(time.Second))
}

// Remove stops showing the named work.
func (d *Display) Remove(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if m := d.meters[name]; m != nil && m.bar != nil {
		m.bar.Abort(true)
	}
	delete(d.meters, name)
}

// Downloaded is the Progress of a download.Fetcher.
func (d *Display) Downloaded(name string, done, total int64) {
	if done < total {
		d.Set(name, float64(done)/float64(total))
		return
	}
	d.Remove(name)
	d.printf("downloaded %s", name)
}

// Retrying is the Retrying of a download.Fetcher.
func (d *Display) Retrying(name string, wait time.Duration) {
	d.printf("%s: the server is busy or broke off; trying again in %v", name, wait.Round(time.Second))
}

// Close must follow every other call.
func (d *Display) Close() {
	for name := range d.meters {
		d.Remove(name)
	}
	if d.bars != nil {
		d.bars.Wait()
	}
}
