package runs

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

// curves collects the learning curves of one run or stage. It keeps them in the
// work's folder too, because a system that resumes does not plot its past again.
type curves struct {
	mu      sync.Mutex
	points  []runlog.Point
	journal *os.File
}

// openCurves also readies the folder, which the caller holds.
func openCurves(dir string) (*curves, error) {
	if err := openFolder(dir); err != nil {
		return nil, err
	}
	journal, err := os.OpenFile(filepath.Join(dir, ".curves.jsonl"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	c := &curves{journal: journal}
	past, err := io.ReadAll(journal)
	for line := range bytes.Lines(past) {
		// A line cut short by a kill or a full disk is from after the last checkpoint.
		if p := (runlog.Point{}); json.Unmarshal(line, &p) == nil {
			c.keep(p)
		}
	}
	return c, err
}

// keep drops the end of a curve that is being drawn again from p on.
func (c *curves) keep(p runlog.Point) {
	for i, old := range slices.Backward(c.points) {
		if old.Curve != p.Curve || old.Source != p.Source {
			continue
		}
		if old.Update < p.Update {
			break
		}
		c.points = slices.Delete(c.points, i, i+1)
	}
	c.points = append(c.points, p)
}

func (c *curves) add(source runlog.Source, curve string, update int, value float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := runlog.Point{Source: source, Curve: curve, Update: update, Value: value}
	c.keep(p)
	// The journal is best effort: a disk too full for it fails the checkpoint too.
	if line, err := json.Marshal(p); err == nil {
		_, _ = c.journal.Write(append([]byte{'\n'}, line...))
	}
}

func (c *curves) plot(curve string, update int, value float64) {
	c.add(runlog.FromSystem, curve, update, value)
}

func (c *curves) all() []runlog.Point {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.points)
}

func (c *curves) close() { _ = c.journal.Close() } // Its writes are not buffered.
