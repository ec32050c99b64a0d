package cuda

import (
	"math"
	"runtime"
	"unsafe"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

type mat = kernel.Mat

// A device is one run's share of the GPU. The Data of its matrices points into the
// GPU's memory, where the host can take addresses but read nothing.
type device struct {
	*stream
	bfloat16 bool
	rowwise  bool
	asked    []int        // Likeliest's buffer
	scratch  kernel.Arena // lasts for one method
	packed   kernel.Arena // lasts as long as the device
}

// NewEngine returns an engine on the GPU. Any number of them can work at once.
func NewEngine(bfloat16 bool) (*kernel.Engine, error) { return start(&device{bfloat16: bfloat16}) }

// Rowwise returns an engine in bfloat16 on which a sequence's result does not depend on the rest
// of its batch. Large products are slower there, since cuBLAS orders its sums by their shape.
func Rowwise() (*kernel.Engine, error) { return start(&device{bfloat16: true, rowwise: true}) }

func start(d *device) (_ *kernel.Engine, err error) {
	if d.stream, err = newStream(); err != nil {
		return nil, err
	}
	d.scratch.Device, d.packed.Device = d, d
	return kernel.On(d), nil
}

// Breadth is that of all devices here.
const Breadth = 8

func (*device) Breadth() int   { return Breadth }
func (*device) SetThreads(int) {}

func (d *device) Allocate(elements int) []float32 {
	return unsafe.Slice((*float32)(d.allocate(cu.memAlloc, cu.memFree, 4*uintptr(elements))), elements)
}

// tableMat returns a matrix in the table, and the address of its mirror.
func (d *device) tableMat(rows, cols int) (mat, uintptr) {
	words, mirror := d.reserve(ceilDiv(rows*cols, 2))
	return mat{Rows: rows, Cols: cols, Stride: cols, Data: floats(words)}, mirror
}

func floats(words []int) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(words))), 2*len(words))
}

func copyRows(dst, src mat) {
	dst.MustBe(src.Rows, src.Cols)
	for i := range src.Rows {
		copy(dst.Row(i), src.Row(i))
	}
}

func (d *device) Upload(dst, host mat) {
	dst.MustBe(host.Rows, host.Cols)
	staged, mirror := d.tableMat(host.Rows, host.Cols)
	copyRows(staged, host)
	d.launch("copy", elements(dst), append(words(dst), mirror, shape(staged), uintptr(staged.Stride)))
}

func (d *device) Download(host, src mat) {
	staged, _ := d.tableMat(src.Rows, src.Cols)
	d.Copy(staged, src)
	d.await(func() { copyRows(host, staged) })
}

// await calls read once the kernels have written their results into the table.
func (d *device) await(read func()) {
	d.wait()
	read()
	runtime.KeepAlive(d)
}

func address(m mat) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(m.Data))) }
func shape(m mat) uintptr   { return uintptr(m.Rows) | uintptr(m.Cols)<<32 }

// words returns matrices as a kernel's parameters, with room for a few more.
func words(mats ...mat) []uintptr {
	parameters := make([]uintptr, 0, 3*len(mats)+6)
	for _, m := range mats {
		parameters = append(parameters, address(m), shape(m), uintptr(m.Stride))
	}
	return parameters
}

// double returns x as a parameter, which fills a word.
func double(x float32) uintptr { return uintptr(math.Float64bits(float64(x))) }

const warp, blockThreads = 32, 256

// elements has a thread for each element of m, and warps a warp for each row.
func elements(m mat) grid { return grid{ceilDiv(m.Rows*m.Cols, blockThreads), 1, blockThreads} }
func warps(m mat) grid    { return grid{ceilDiv(m.Rows*warp, blockThreads), 1, blockThreads} }

func ceilDiv(n, d int) int { return (n + d - 1) / d }
