package editor

import "math"

// A gap is the tokens of a template from start up to end.
type gap struct{ start, end int }

// joins counts the runs of three ids in training.
type joins map[[3]int]int

func findJoins(templates []template) joins {
	j := joins{}
	for _, t := range templates {
		for ids := t.ids(); len(ids) >= 3; ids = ids[1:] {
			j[[3]int(ids)]++
		}
	}
	return j
}

// unseen counts the runs that filling a gap would make, and training has not shown. ids has the boundaries.
func (j joins) unseen(ids []int, g gap, filling template) (n int) {
	var buffer [longestPhrase + 4]int
	run := append(buffer[:0], ids[max(g.start-1, 0):g.start+1]...)
	for _, w := range filling {
		run = append(run, w.ID)
	}
	for run = append(run, ids[g.end+1:min(g.end+3, len(ids))]...); len(run) >= 3; run = run[1:] {
		if j[[3]int(run)] == 0 {
			n++
		}
	}
	return n
}

// surprise is that of a training sentence's wording, on average.
func (j joins) surprise(t template) (sum float64) {
	for ids := t.ids(); len(ids) >= 3; ids = ids[1:] {
		sum += math.Log(float64(len(j)) / float64(j[[3]int(ids)]))
	}
	return sum / float64(len(t))
}

// isUnique reports whether a training sentence has several runs that no other does. Those are often slips, or details of their own.
func (j joins) isUnique(t template) bool {
	n := 0
	for ids := t.ids(); len(ids) >= 3; ids = ids[1:] {
		if j[[3]int(ids)] == 1 {
			n++
		}
	}
	return n > 2
}
