package cuda

import (
	"unsafe"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// Arranged changes nothing, since a GPU reads a memory well as it is.
func (*device) Arranged(_ *kernel.Arena, memory mat, _ kernel.Layout) mat { return memory }

func (*device) NewCache(arena *kernel.Arena, cols int, l kernel.Layout) mat {
	return arena.New(len(l.Memory)*l.Width, cols)
}

func ints(spans []kernel.Span) []int {
	return unsafe.Slice((*int)(unsafe.Pointer(unsafe.SliceData(spans))), 2*len(spans))
}

// heads launches a kernel with a block for each head of each sequence. Its parameters
// are mats, the layout, and more.
func (d *device) heads(name string, l kernel.Layout, weights mat, mats []mat, more ...uintptr) {
	weights.MustBe(weights.Rows, l.Heads*l.Width)
	spans := d.send(ints(l.Queries), ints(l.Memory))
	threads := blockThreads
	if l.Heads == 1 { // which has long rows and few blocks
		threads = 1024
	}
	d.launch(name, grid{len(l.Queries), l.Heads, threads}, append(append(words(mats...), spans[0], spans[1], uintptr(l.Width)), more...))
}

func (d *device) Attend(out, weights, queries, keys, values, mask mat, gain float32, l kernel.Layout) {
	queries.MustBe(weights.Rows, keys.Cols)
	d.heads("attend", l, weights, []mat{out, weights, queries, keys, values, mask}, double(gain))
}

func (d *device) AttendGrad(dQueries, dScores, dOut, weights, keys, values mat, gain float32, l kernel.Layout) {
	dQueries.MustBe(weights.Rows, keys.Cols)
	dScores.MustBe(weights.Rows, weights.Cols)
	d.heads("attendGrad", l, weights, []mat{dQueries, dScores, dOut, weights, keys, values}, double(gain))
}

func (d *device) Spread(memory, weights, queries mat, l kernel.Layout) {
	queries.MustBe(weights.Rows, memory.Cols)
	d.heads("spread", l, weights, []mat{memory, weights, queries})
}

func (d *device) Remember(keys, values, newKeys, newValues mat, slots []int, l kernel.Layout) {
	rows := make([]int, newKeys.Rows)
	for i, span := range l.Queries {
		for row := span.Start; row < span.Start+span.Len; row++ {
			rows[row] = l.Memory[i].Start + slots[row]
		}
	}
	d.each("remember", []mat{newKeys, newValues}, append(words(keys, values), d.send(rows)...)...)
}
