package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/reports"
)

const (
	forestNote = "In the plot of changes, ● is the change, the line its interval, and │ no change. Each score has its own scale."
	// forestReach is the characters on each side of zero.
	forestReach = 17
)

// forestGrid draws each change from one baseline, a score at a time.
func forestGrid(pairs []pair) reports.Grid {
	g := reports.Grid{Header: []string{"Score", "System", "Plot of changes", reports.ChangeHeader}, TextWidths: []int{12, 22, 2*forestReach + 1}}
	for _, column := range pairs[0].table.Columns {
		var names []string
		var changes []reports.Change
		reach := 0.0
		for _, p := range pairs {
			if m := p.ranking(column.Name); m != nil {
				names, changes, reach = append(names, p.b.System), append(changes, m.Change), max(reach, -m.Low, m.High)
			}
		}
		heading := reports.Heading(column)
		for i, c := range changes {
			g.Add(heading, names[i], intervalLine(c.Difference, cmp.Or(reach, 1)), c.Text())
			heading = ""
		}
	}
	return g
}

func intervalLine(d statistics.Difference, reach float64) string {
	// Only zero is drawn at zero, so that an interval that excludes it is seen to.
	place := func(value float64) int {
		return forestReach + int(math.Copysign(math.Ceil(min(math.Abs(value)/reach, 1)*forestReach), value))
	}
	line := slices.Repeat([]rune{'·'}, 2*forestReach+1)
	for i := place(d.Low); i <= place(d.High); i++ {
		line[i] = '─'
	}
	if line[forestReach] = '│'; d.Low <= 0 && d.High >= 0 {
		line[forestReach] = '┼'
	}
	line[place(d.Change)] = '●'
	return string(line)
}
