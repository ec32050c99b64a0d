package reports

import (
	"testing"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

func TestStillRising(t *testing.T) {
	for _, c := range []struct {
		dev    []float64
		chosen int
		rising bool
	}{
		{[]float64{50}, 100, false},
		{[]float64{50, 60, 70, 71.5}, 400, true},
		{[]float64{50, 60, 70, 70.9}, 400, false},
		{[]float64{50, 80, 60, 70}, 200, false},
		{[]float64{1, 2, 3, 4, 5, 6, 9, 5}, 700, true},
		{[]float64{1, 2, 3, 4, 5, 9, 9, 9}, 600, false},
	} {
		var curve []runlog.Point
		for i, value := range c.dev {
			curve = append(curve, runlog.Point{Update: 100 * (i + 1), Value: value})
		}
		if got := learningOf(curve); got.Chosen != c.chosen || got.Rising != c.rising || got.Updates != 100*len(c.dev) {
			t.Errorf("%v: got %+v", c.dev, got)
		}
	}
}
