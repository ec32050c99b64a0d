package cmd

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

// A display shows progress as bars on a terminal, and as plain lines elsewhere.
type display struct {
	out  io.Writer
	bars *mpb.Progress // nil off a terminal

	mu     sync.Mutex
	meters map[string]*meter
}

type meter struct {
	bar              *mpb.Bar
	started, printed time.Time
}

func newDisplay(out io.Writer) *display {
	d := &display{out: out, meters: map[string]*meter{}}
	if file, ok := out.(*os.File); ok && isatty.IsTerminal(file.Fd()) {
		d.bars = mpb.New(mpb.WithOutput(out), mpb.WithWidth(24))
		d.out = d.bars // which prints above the bars
	}
	return d
}

func (d *display) printf(format string, args ...any) {
	d.mu.Lock()
	defer d.mu.Unlock()
	fmt.Fprintf(d.out, format+"\n", args...)
}

// set shows how much of the named work is done, from 0 to 1.
func (d *display) set(name string, done float64) {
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

func (d *display) newMeter(name string) *meter {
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

func (d *display) remove(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if m := d.meters[name]; m != nil && m.bar != nil {
		m.bar.Abort(true)
	}
	delete(d.meters, name)
}

func (d *display) downloaded(name string, done, total int64) {
	if done < total {
		d.set(name, float64(done)/float64(total))
		return
	}
	d.remove(name)
	d.printf("downloaded %s", name)
}

// close must follow every other call.
func (d *display) close() {
	for name := range d.meters {
		d.remove(name)
	}
	if d.bars != nil {
		d.bars.Wait()
	}
}
