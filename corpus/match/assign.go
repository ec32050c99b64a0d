// Package match finds the heaviest matching of a bipartite graph by the
// Kuhn–Munkres algorithm.
package match

import "math"

// None is the partner of a row that has none.
const None = -1

// Best pairs rows with columns, each at most once, so that the total weight is
// greatest. It returns each row's column or None, and that total. Pairs whose
// weight is not positive are never made. Weights are integers so that ties fall
// the same way on every machine. It takes O(n³) steps for the longer side n.
func Best(rows, cols int, weight func(row, col int) int) (match []int, total int) {
	// Weightless columns are added until every row can have one.
	width := max(rows, cols)
	cost := make([]int, rows*width)
	for r := range rows {
		for c := range cols {
			cost[r*width+c] = -max(weight(r, c), 0)
		}
	}
	match = make([]int, rows)
	for c, r := range cheapest(cost, rows, width) {
		if r == None {
			continue
		}
		match[r] = None
		if w := -cost[r*width+c]; w > 0 {
			match[r] = c
			total += w
		}
	}
	return match, total
}

// cheapest gives every row a column at the least cost, and returns each column's
// row. It adds one row at a time along a shortest augmenting path, keeping
// cost[r][c] ≥ rowLabel[r] + colLabel[c], with equality on matched pairs.
func cheapest(cost []int, rows, cols int) []int {
	n := cols + 1 // column cols is where each path starts
	work := make([]int, 4*n+rows)
	owner, colLabel, slack, previous, rowLabel := work[:n], work[n:2*n], work[2*n:3*n], work[3*n:4*n], work[4*n:]
	reached := make([]bool, n)
	for c := range owner {
		owner[c] = None
	}
	for row := range rows {
		for c := range slack {
			slack[c], reached[c] = math.MaxInt, false
		}
		at := cols
		for owner[at] = row; owner[at] != None; {
			reached[at] = true
			r, next := owner[at], None
			for c := range cols {
				if reached[c] {
					continue
				}
				if s := cost[r*cols+c] - rowLabel[r] - colLabel[c]; s < slack[c] {
					slack[c], previous[c] = s, at
				}
				if next == None || slack[c] < slack[next] {
					next = c
				}
			}
			step := slack[next]
			for c := range n {
				if reached[c] {
					rowLabel[owner[c]] += step
					colLabel[c] -= step
				} else {
					slack[c] -= step
				}
			}
			at = next
		}
		for ; at != cols; at = previous[at] {
			owner[at] = owner[previous[at]]
		}
	}
	return owner[:cols]
}
