package cuda

import "github.com/ctrltext/ctrltext/nn/kernel"

// pieces cuts all weights into pieces for one block each, so that one launch serves the
// whole network. A piece is four addresses and a length.
func pieces(weights []kernel.Weights) (list []int, g grid) {
	const size = 16 << 10
	for _, w := range weights {
		for start := 0; start < len(w.Value.Data); start += size {
			for _, m := range [...]mat{w.Value, w.Grad, w.First, w.Second} {
				list = append(list, int(address(m))+4*start)
			}
			list = append(list, min(size, len(w.Value.Data)-start))
		}
	}
	return list, grid{len(list) / 5, 1, 2 * blockThreads}
}

func (d *device) SumSquares(weights []kernel.Weights) (total float64) {
	list, g := pieces(weights)
	lists := d.send(list, make([]int, ceilDiv(g.x, 2)))
	sums := floats(d.latest(ceilDiv(g.x, 2)))[:g.x]
	d.launch("sumSquares", g, []uintptr{lists[0], address(mat{Data: sums})})
	d.await(func() {
		for _, sum := range sums {
			total += float64(sum)
		}
	})
	return total
}

func (d *device) Adam(weights []kernel.Weights, s kernel.AdamStep) {
	list, g := pieces(weights)
	d.launch("adam", g, append(d.send(list), double(s.Clip), double(s.Beta1), double(s.Beta2), double(s.Rate), double(s.Epsilon)))
}
