package reports

import (
	"math"
	"testing"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

// trained returns a row with a seed for each curve.
func trained(curves ...[]float64) (row runlog.Row) {
	for _, curve := range curves {
		run := &runlog.Run{}
		for i, value := range curve {
			run.Dev = append(run.Dev, runlog.Point{Curve: runlog.Overall, Update: 100 * (i + 1), Value: value})
			run.DevParts = append(run.DevParts, runlog.Point{Curve: "style", Update: 100 * (i + 1), Value: 100 - value})
		}
		row.Runs = append(row.Runs, run)
	}
	return row
}

func TestStillRising(t *testing.T) {
	flat, lucky, climbing := []float64{50, 70, 70, 70.2, 70, 70}, []float64{50, 70, 70, 70, 70, 72}, []float64{50, 60, 65, 68, 70, 72}
	for _, c := range []struct {
		curves [][]float64
		chosen int
		rising bool
	}{
		{[][]float64{{50}}, 100, false},
		{[][]float64{flat, flat, lucky}, 400, false},
		{[][]float64{climbing, climbing}, 600, true},
	} {
		if got := learningOf(trained(c.curves...))[0]; got.Chosen != c.chosen || got.Rising != c.rising || got.Updates != 100*len(c.curves[0]) {
			t.Errorf("%v: got %+v", c.curves, got)
		}
	}
}

func TestAScoreFollowsItsOwnCurveOrElseTheOverallOne(t *testing.T) {
	var curve []float64 // It gains 4 whenever training triples, and ends at 80.
	for update := 1.0; update <= 6; update++ {
		curve = append(curve, 80+4*math.Log(update/6)/math.Log(3))
	}
	own, other := riseOf(trained(curve), "style", 20).Mean, riseOf(trained(curve), "length", -10).Mean
	if math.Abs(own+4) > 1e-9 || math.Abs(other-0.5) > 1e-9 {
		t.Errorf("got %v and %v", own, other)
	}
	row := trained(curve)
	row.Control = "high"
	for _, p := range row.Runs[0].Dev {
		p.Curve = runlog.CurveAt("style", "high")
		row.Runs[0].DevParts = append(row.Runs[0].DevParts, p)
	}
	if got := riseOf(row, "style", 20).Mean; math.Abs(got-4) > 1e-9 {
		t.Errorf("a row at a level rises by %v, want its own level's 4", got)
	}
}
