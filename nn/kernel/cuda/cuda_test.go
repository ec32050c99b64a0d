package cuda

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// A trial is an engine with the matrices that a case has asked for.
type trial struct {
	*kernel.Engine
	rng     *rand.Rand
	buffers []mat
	noted   []float32 // results on the host
}

// random returns a matrix amid other numbers, which no kernel may change. All of them
// are exact in bfloat16, so that both precisions must agree with float32.
func (t *trial) random(rows, cols int) mat {
	return t.filled(rows+2, cols+3, t.rng.NormFloat64).Slice(1, rows).Columns(1, cols)
}

func (t *trial) filled(rows, cols int, draw func() float64) mat {
	host := kernel.NewMat(rows, cols)
	for i := range host.Data {
		host.Data[i] = math.Float32frombits(math.Float32bits(float32(draw())) &^ 0xffff)
	}
	t.buffers = append(t.buffers, t.Put(&t.Temp, host))
	return t.buffers[len(t.buffers)-1]
}

func (t *trial) positive(rows, cols int) mat {
	return t.filled(rows, cols, func() float64 { return 0.01 + t.rng.Float64() })
}

func (t *trial) indices(n, below int) []int {
	index := make([]int, n)
	for i := range index {
		index[i] = t.rng.IntN(below)
	}
	return index
}

func (t *trial) results() []float32 {
	for _, m := range t.buffers {
		t.noted = append(t.noted, t.Fetch(m).Data...)
	}
	return t.noted
}

// layout has queries out of order, and a sequence with none.
func layout(r, heads int) kernel.Layout {
	return kernel.Layout{
		Heads: heads, Width: kernel.WidthFor(r + 2),
		Memory:  []kernel.Span{{Start: 0, Len: r + 2}, {Start: r + 2, Len: 1}, {Start: r + 3, Len: 2}},
		Queries: []kernel.Span{{Start: 3, Len: r}, {}, {Start: 0, Len: 3}},
	}
}

// cases are named after the methods that they try, on about r rows and c columns.
var cases = map[string]func(t *trial, r, c int){
	"Upload Download": func(t *trial, r, c int) {
		host := kernel.NewMat(r, 2*c).Columns(c, c)
		t.Download(host, t.random(r, c))
		t.Upload(t.random(r, c), host)
	},
	"Clear":         func(t *trial, r, c int) { t.Clear(t.random(r, c)) },
	"Copy":          func(t *trial, r, c int) { t.Copy(t.random(r, c), t.random(1, c).Repeat(r)) },
	"Scale":         func(t *trial, r, c int) { t.Scale(t.random(r, c), t.random(r, c), 0.3) },
	"ScaleRows":     func(t *trial, r, c int) { t.ScaleRows(t.random(r, c), t.random(r, c), t.random(r, 1)) },
	"Add":           func(t *trial, r, c int) { t.Add(t.random(r, c), t.random(r, c), t.random(r, c)) },
	"AddDots":       func(t *trial, r, c int) { t.AddDots(t.random(r, 1), t.random(r, c), t.random(r, c), -0.5) },
	"Gather":        func(t *trial, r, c int) { t.Gather(t.random(r, c), t.random(5, c), t.indices(r, 5)) },
	"ScatterAdd":    func(t *trial, r, c int) { t.ScatterAdd(t.random(5, c), t.random(r, c), t.indices(r, 5)) },
	"Tanh":          func(t *trial, r, c int) { t.Tanh(t.random(r, c), t.random(r, c)) },
	"TanhGrad":      func(t *trial, r, c int) { t.TanhGrad(t.random(r, c), t.random(r, c), t.random(r, c)) },
	"Shares":        func(t *trial, r, _ int) { t.Shares(t.random(r, 2), t.random(r, 1)) },
	"WherePositive": func(t *trial, r, c int) { t.WherePositive(t.random(r, c), t.random(r, c), t.random(r, c)) },
	"Dropout":       func(t *trial, r, c int) { t.Dropout(t.random(r, c), t.random(r, c), 0.3, math.MaxUint32-9) },
	"Cell": func(t *trial, r, c int) {
		t.Cell(t.random(r, c), t.random(r, c), t.random(r, 4*c), t.random(r, c))
	},
	"CellGrad": func(t *trial, r, c int) {
		t.CellGrad(t.random(r, 4*c), t.random(r, c), t.random(r, c), t.random(r, c), t.random(r, c))
	},
	"Norm":     func(t *trial, r, c int) { t.Norm(t.random(r, c+2), t.random(r, c+2), t.random(2, c+2), 1e-5) },
	"GELU":     func(t *trial, r, c int) { t.GELU(t.random(r, c), t.random(r, c), kernel.ExactGELU) },
	"GELUGrad": func(t *trial, r, c int) { t.GELUGrad(t.random(r, c), t.random(r, c), kernel.ExactGELU) },
	"NormGrad": func(t *trial, r, c int) {
		t.NormGrad(t.random(r, c+2), t.random(2, c+2), t.random(r, c+2), t.random(2, c+2), 1e-5)
	},
	"Pack PackTransposed Mul": func(t *trial, r, c int) {
		small := func() float64 { return t.rng.NormFloat64() / 16 }
		// Aligned rows take another path than odd ones, and large products a third.
		for _, a := range []mat{t.random(r, 37), t.filled(r, 8, t.rng.NormFloat64), t.filled(r, 8*c, small), t.filled(r, 8*c+3, small)} {
			var b, flipped kernel.Packed
			t.Pack(&b, t.random(a.Cols, c))
			t.PackTransposed(&flipped, t.random(c, a.Cols))
			sum := t.random(r, c)
			t.Mul(t.random(r, c), a, &b, mat{})
			t.Mul(t.random(r, c), a, &b, t.random(1, c).Repeat(r))
			t.Mul(sum, a, &flipped, sum)
		}
	},
	"AddOuter": func(t *trial, r, c int) {
		t.AddOuter(t.random(37, c), t.random(1, c), t.random(r, 37), t.random(r, c))
		t.AddOuter(t.random(c, 3), mat{}, t.random(r, c), t.random(r, 3))
		t.AddOuter(t.random(c, 3), t.random(1, 3), t.random(0, c), t.random(0, 3))
	},
	"Arranged Attend AttendGrad Spread": func(t *trial, r, c int) {
		l, rows := layout(r, 3), r+3
		q, keys, values := t.random(rows, 3*c), t.random(r+5, 3*c), t.random(r+5, 3*c)
		weights, dScores := t.Temp.New(rows, 3*l.Width), t.Temp.New(rows, 3*l.Width)
		gain := 1 / float32(c)
		t.Attend(t.random(rows, 3*c), weights, q, t.Arranged(&t.Temp, keys, l), values, t.random(rows, l.Width), gain, l)
		t.AttendGrad(t.random(rows, 3*c), dScores, t.random(rows, 3*c), weights, keys, t.Arranged(&t.Temp, values, l), gain, l)
		t.Spread(t.random(r+5, 3*c), dScores, q, l)
	},
	"Attend AttendGrad (of a pointer)": func(t *trial, r, c int) {
		l, rows := layout(r, 1), r+3
		keys, weights := t.random(r+5, c), t.random(rows, l.Width)
		t.Attend(mat{}, weights, t.random(rows, c), t.Arranged(&t.Temp, keys, l), mat{}, mat{}, 0.1, l)
		t.AttendGrad(t.random(rows, c), t.random(rows, l.Width), mat{}, weights, keys, mat{}, 0.1, l)
	},
	"NewCache Remember": func(t *trial, _, c int) {
		l := kernel.Layout{Heads: 2, Width: 16, Memory: []kernel.Span{{Len: 3}, {Start: 16, Len: 2}}, Queries: []kernel.Span{{Len: 3}, {Start: 3, Len: 2}}}
		keys, values := t.NewCache(&t.Temp, 2*c, l), t.random(32, 2*c)
		t.Remember(keys, values, t.random(5, 2*c), t.random(5, 2*c), []int{2, 0, 1, 1, 0}, l)
		t.Attend(t.random(5, 2*c), t.Temp.New(5, 32), t.random(5, 2*c), keys, values, mat{}, 0.1, l)
	},
	"CrossEntropyGrad": func(t *trial, r, c int) {
		banned := slices.Repeat([][]int{{c + 1}, {c + 1}, {c, c + 1}, nil}, r)
		t.CrossEntropyGrad(t.random(r, c+2), t.positive(r, 1), t.indices(r, c), banned)
		t.CrossEntropyGrad(t.random(r, c+2), t.positive(r, 3), t.indices(r, c+4), banned)
		t.CrossEntropyGrad(mat{Rows: r}, t.positive(r, 3), make([]int, r), make([][]int, r))
	},
	"Likeliest": func(t *trial, r, c int) {
		choices, logits := make([][]kernel.Choice, r), t.Temp.New(r, c+1)
		for i := range choices {
			choices[i] = append(make([]kernel.Choice, 4), []kernel.Choice{{Class: c}, {Class: c + 1}, {Class: 0}}[:i%4]...)
		}
		t.Copy(logits, t.random(r, c+1))
		t.Likeliest(choices, 4, logits, slices.Repeat([][]int{{c}, nil}, r))
		for _, choice := range slices.Concat(choices...) {
			t.noted = append(t.noted, float32(choice.Class), choice.P)
		}
	},
	"SumSquares Adam": func(t *trial, r, c int) {
		var weights []kernel.Weights
		for _, rows := range []int{r, 1} {
			signed := func() mat { return t.filled(rows, c, t.rng.NormFloat64) }
			weights = append(weights, kernel.Weights{Value: signed(), Grad: signed(), First: signed(), Second: t.positive(rows, c)})
		}
		t.noted = append(t.noted, float32(t.SumSquares(weights)))
		t.Adam(weights, kernel.AdamStep{Clip: 0.5, Beta1: 0.9, Beta2: 0.99, Rate: 0.1, Epsilon: 1e-8})
	},
}

func TestEveryKernelHasACase(t *testing.T) {
	tried := []string{"Allocate", "Breadth", "SetThreads"} // These compute nothing.
	for name := range cases {
		tried = append(tried, strings.Fields(name)...)
	}
	for method := range reflect.TypeFor[kernel.Device]().Methods() {
		if !slices.Contains(tried, method.Name) {
			t.Errorf("no case tries %s", method.Name)
		}
	}
}

func newEngine(t *testing.T, bfloat16 bool) *kernel.Engine {
	if _, _, err := Open(); err != nil {
		t.Skip("no GPU:", err)
	}
	e, err := NewEngine(bfloat16)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestKernelsMatchPortableAndRepeat(t *testing.T) {
	for _, bfloat16 := range []bool{false, true} {
		gpu := newEngine(t, bfloat16)
		for name, run := range cases {
			for _, size := range [][2]int{{1, 1}, {3, 7}, {33, 48}, {5, 1100}, {301, 401}} {
				t.Run(fmt.Sprint(name, size, " bfloat16=", bfloat16), func(t *testing.T) { matchPortable(t, gpu, run, size) })
			}
		}
	}
}

func matchPortable(t *testing.T, gpu *kernel.Engine, run func(t *trial, r, c int), size [2]int) {
	on := func(e *kernel.Engine) []float32 {
		e.Temp.Reset()
		trial := &trial{Engine: e, rng: rand.New(rand.NewPCG(1, 2))}
		run(trial, size[0], size[1])
		return trial.results()
	}
	got := on(gpu)
	for i, want := range on(kernel.Portable()) {
		if !(math.Abs(float64(got[i]-want)) <= 1e-4*(1+math.Abs(float64(want)))) {
			t.Fatalf("element %d of %d is %v, want %v", i, len(got), got[i], want)
		}
	}
	if !slices.Equal(got, on(gpu)) {
		t.Error("a second run gave other bits")
	}
}

func TestBFloat16RoundsToTheNearestEven(t *testing.T) {
	e := newEngine(t, true)
	var one kernel.Packed
	e.Pack(&one, e.Put(&e.Temp, kernel.Column([]float32{1})))
	const step = 1.0 / 128
	x := e.Put(&e.Temp, kernel.Column([]float32{1 + step/2, 1 + 3*step/2, -1 - 0.6*step}))
	y := e.Temp.New(3, 1)
	e.Mul(y, x, &one, mat{})
	if got, want := e.Fetch(y).Data, []float32{1, 1 + 2*step, -1 - step}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The table must wrap around and grow without losing what is queued.
func TestLargeTransfersKeepTheirOrder(t *testing.T) {
	e := newEngine(t, false)
	sum := e.Temp.Zeros(1, 1)
	for i, n := range []int{1, 600_000, 600_000, 2_500_000, 1} {
		x := e.Put(&e.Temp, kernel.Column(slices.Repeat([]float32{float32(i)}, n)))
		e.Add(sum, sum, x.Slice(n-1, 1))
	}
	if got := e.Fetch(sum).Data[0]; got != 10 {
		t.Errorf("the sum is %v, want 10", got)
	}
}

func TestAMissingLibraryIsNamed(t *testing.T) {
	if _, err := open("the library", "libctrltext-absent.so.1"); err == nil || !strings.Contains(err.Error(), "libctrltext-absent.so.1") {
		t.Errorf("got %v", err)
	}
}

func TestToolkitsAreNoNewerThanTheDriver(t *testing.T) {
	for driver, want := range map[int][]string{11: nil, 12: {"libx.so.12"}, 13: {"libx.so.13", "libx.so.12"}} {
		if got := toolkitFiles("x", driver); !slices.Equal(got, want) {
			t.Errorf("a driver for CUDA %d gets %q, want %q", driver, got, want)
		}
	}
}

func TestACardThatNVRTCDoesNotKnowRunsTheKernels(t *testing.T) {
	e := newEngine(t, true)
	if err := e.Device.(*device).load([]architecture{75, 80, 990}); err != nil {
		t.Fatal(err)
	}
	matchPortable(t, e, cases["Pack PackTransposed Mul"], [2]int{33, 48})
}

func TestARowwiseProductIgnoresTheOtherRows(t *testing.T) {
	newEngine(t, true)
	e, err := Rowwise()
	if err != nil {
		t.Fatal(err)
	}
	const rows, width = 600, 768 // large enough for cuBLAS
	trial := &trial{Engine: e, rng: rand.New(rand.NewPCG(1, 2))}
	var b kernel.Packed
	e.Pack(&b, trial.random(width, width))
	a, all, one := trial.filled(rows, width, trial.rng.NormFloat64), e.Temp.New(rows, width), e.Temp.New(1, width)
	e.Mul(all, a, &b, mat{})
	e.Mul(one, a.Slice(77, 1), &b, mat{})
	if !slices.Equal(e.Fetch(all).Row(77), e.Fetch(one).Data) {
		t.Error("a row alone has other bits than in its batch")
	}
}
