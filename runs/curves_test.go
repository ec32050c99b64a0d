package runs

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

func TestCurvesSurviveAKillAndAreNotDrawnTwice(t *testing.T) {
	dir := t.TempDir()
	attempt := func(value float64, updates ...int) *curves {
		c, err := openCurves(dir)
		if err != nil {
			t.Fatal(err)
		}
		defer c.close()
		for _, update := range updates {
			c.plot("loss", update, value)
		}
		if _, err := c.journal.WriteString("\n{\"cut sh"); err != nil {
			t.Fatal(err)
		}
		return c
	}
	attempt(1, 10, 20, 30)
	attempt(2, 20) // resumed from a checkpoint after update 10
	var want []runlog.Point
	for i := range 3 {
		want = append(want, runlog.Point{Source: runlog.FromSystem, Curve: "loss", Update: 10 * (i + 1), Value: float64(i + 1)})
	}
	if diff := cmp.Diff(want, attempt(3, 30).all()); diff != "" {
		t.Error(diff)
	}
}
