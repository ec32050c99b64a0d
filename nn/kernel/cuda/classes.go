package cuda

import (
	"math"
	"slices"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// classThreads share one row of logits.
const classThreads = 512

// flatten joins the first lists, and returns the start and length of each. Neighbours
// that are equal, as the steps of one sentence are, share their place.
func flatten(lists [][]int, n int) (spans, joined []int) {
	spans = make([]int, 0, 2*n)
	for i, list := range lists[:n] {
		if i == 0 || !slices.Equal(list, lists[i-1]) {
			joined = append(joined, list...)
		}
		spans = append(spans, len(joined)-len(list), len(list))
	}
	return spans, joined
}

func (d *device) CrossEntropyGrad(logits, terms mat, targets []int, banned [][]int) {
	terms.MustBe(logits.Rows, terms.Cols)
	spans, classes := flatten(banned, logits.Rows)
	d.launch("crossEntropyGrad", grid{logits.Rows, 1, classThreads}, append(words(logits, terms), d.send(targets[:logits.Rows], spans, classes)...))
}

// Likeliest has the kernel answer into the table, with a class and its probability in
// the two halves of a word.
func (d *device) Likeliest(choices [][]kernel.Choice, k int, logits mat, banned [][]int) {
	starts, asked := make([]int, 1, logits.Rows+1), d.asked[:0]
	for _, row := range choices[:logits.Rows] {
		for _, c := range row {
			asked = append(asked, c.Class)
		}
		starts = append(starts, len(asked))
	}
	d.asked = asked
	spans, classes := flatten(banned, logits.Rows)
	lists := d.send(starts, spans, classes, asked)
	answers := d.latest(len(asked))
	d.launch("likeliest", grid{logits.Rows, 1, classThreads}, append(append(words(logits), lists...), address(mat{Data: floats(answers)}), uintptr(k)))
	d.await(func() {
		for i, row := range choices[:logits.Rows] {
			for j, answer := range answers[starts[i]:starts[i+1]] {
				row[j] = kernel.Choice{Class: int(int32(answer)), P: math.Float32frombits(uint32(answer >> 32))}
			}
		}
	})
}
