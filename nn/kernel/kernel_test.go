package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

const sentinel = 12345

// guarded returns a random matrix at an odd alignment, with sentinels before, after
// and between its rows, and the whole buffer.
func guarded(rng *rand.Rand, rows, cols int) (Mat, []float32) {
	lead, stride := 1+rng.IntN(16), cols+rng.IntN(3)
	buffer := slices.Repeat([]float32{sentinel}, lead+rows*stride+40)
	m := Mat{rows, cols, stride, buffer[lead:]}
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = float32(rng.NormFloat64())
		}
	}
	return m, buffer
}

func random(rng *rand.Rand, rows, cols int) Mat {
	m, _ := guarded(rng, rows, cols)
	return m
}

func mustBeClose(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance*(1+math.Abs(float64(want[i])))) {
			t.Fatalf("%s: element %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

// forEachEngine covers every instruction set and precision that this processor has.
func forEachEngine(t *testing.T, test func(t *testing.T, e *processor)) {
	for _, r := range supported() {
		for _, bfloat16 := range []bool{false, true} {
			if e, err := newProcessor(r, bfloat16); err == nil {
				t.Run(fmt.Sprintf("%s/bfloat16=%t", r.name, bfloat16), func(t *testing.T) { test(t, e) })
			}
		}
	}
}

func TestRoutinesMatchPortable(t *testing.T) {
	// Each case gets five vectors of n elements and one of 4n, and may return a scalar in v[4][0].
	cases := map[string]func(r routines, v [6][]float32){
		"scale":      func(r routines, v [6][]float32) { r.scale(v[0], v[1], 0.3) },
		"add":        func(r routines, v [6][]float32) { r.add(v[0], v[1], v[2]) },
		"dot":        func(r routines, v [6][]float32) { v[4][0] = r.dot(v[0], v[1]) },
		"largest":    func(r routines, v [6][]float32) { v[4][0] = r.largest(v[0]) },
		"firstAbove": func(r routines, v [6][]float32) { v[4][0] = float32(r.firstAbove(v[0], 1.8)) },
		"tanh":       func(r routines, v [6][]float32) { v[1][0] *= 1000; r.tanh(v[0], v[1]) },
		"tanhGrad":   func(r routines, v [6][]float32) { r.tanhGrad(v[0], v[1], v[2]) },
		"gelu":       func(r routines, v [6][]float32) { v[1][0] *= 1000; r.gelu(v[0], v[1], 1.6, 0.07, -2e-4, -6e-5, 2e-6) },
		"geluGrad": func(r routines, v [6][]float32) {
			v[1][0] *= 1000
			r.geluGrad(v[0], v[1], 1.6, 0.07, -2e-4, -6e-5, 2e-6)
		},
		"wherePositive": func(r routines, v [6][]float32) { r.wherePositive(v[0], v[1], v[2]) },
		"expSum":        func(r routines, v [6][]float32) { v[0][0] = Impossible; v[4][0] = r.expSum(v[0], 1) },
		"softmax":       func(r routines, v [6][]float32) { r.softmax(v[0], 7) },
		"softmaxGrad":   func(r routines, v [6][]float32) { r.softmaxGrad(v[0], v[1], 0.25) },
		"dropout":       func(r routines, v [6][]float32) { r.dropout(v[0], v[1], math.MaxUint32-9, 1<<22, 1.5) },
		"cell":          func(r routines, v [6][]float32) { r.cell(v[0], v[1], v[5], v[2]) },
		"cellGrad":      func(r routines, v [6][]float32) { r.cellGrad(v[5], v[0], v[1], v[2], v[3]) },
		"norm":          func(r routines, v [6][]float32) { r.norm(v[0], v[1], v[2], v[3], 1/float32(len(v[0])), 0.01) },
		"normGrad": func(r routines, v [6][]float32) {
			r.normGrad(v[0], v[1], v[2], v[3], v[4], 1/float32(len(v[0])), 0.01)
		},
		"adam": func(r routines, v [6][]float32) {
			expSum(v[3], 0)
			r.adam(v[0], v[1], v[2], v[3], 0.5, 0.9, 0.99, 0.1, 1e-8)
		},
	}
	for _, r := range supported()[1:] {
		for name, run := range cases {
			for _, n := range []int{1, 3, 7, 8, 9, 15, 16, 17, 31, 33, 100, 257} {
				results := func(r routines) (all []float32) {
					rng := rand.New(rand.NewPCG(1, uint64(n)))
					var vectors, buffers [6][]float32
					for i := range vectors {
						m, buffer := guarded(rng, 1, n*(1+3*(i/5)))
						vectors[i], buffers[i] = m.Row(0), buffer
					}
					run(r, vectors)
					return slices.Concat(buffers[:]...)
				}
				mustBeClose(t, fmt.Sprintf("%s %s of %d", r.name, name, n), results(r), results(portable), 3e-5)
			}
		}
	}
}

// operand rounds x as the engine does before it multiplies.
func (e *processor) operand(x float32) float64 {
	if e.format.perWord == 2 {
		bits := math.Float32bits(x)
		x = math.Float32frombits((bits + 0x7fff + bits>>16&1) &^ 0xffff)
	}
	return float64(x)
}

func TestProductsMatchTheirDefinition(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e *processor) {
		rng := rand.New(rand.NewPCG(2, 3))
		sizes := []int{1, 2, 3, 5, 7, 8, 13, 16, 23, 31, 32, 33, 70}
		size := func() int { return sizes[rng.IntN(len(sizes))] }
		for trial := range 150 {
			m, k, n := size(), size(), size()
			if trial%10 == 0 { // past one block of rows and of depth
				m, k = 131+trial, 600+trial/10
			}
			e.SetThreads(1 + trial%3)
			a, b, bias := random(rng, m, k), random(rng, k, n), random(rng, 1, n)
			aT, bT := NewMat(k, m), NewMat(n, k)
			e.transpose(aT, a)
			e.transpose(bT, b)
			var packed, packedT Packed
			e.Pack(&packed, b)
			e.PackTransposed(&packedT, bT)

			check := func(name string, product func(c Mat), init func(c Mat, i, j int) float32) {
				c, buffer := guarded(rng, m, n)
				want := slices.Clone(buffer)
				for i := range m {
					for j := range n {
						sum := float64(init(c, i, j))
						for x := range k {
							sum += e.operand(a.Row(i)[x]) * e.operand(b.Row(x)[j])
						}
						want[len(buffer)-len(c.from(i, j))] = float32(sum)
					}
				}
				product(c)
				mustBeClose(t, fmt.Sprintf("%s %d×%d×%d", name, m, k, n), buffer, want, 2e-4)
			}
			itself := func(c Mat, i, j int) float32 { return c.Row(i)[j] }
			check("Mul", func(c Mat) { e.Mul(c, a, &packed, Mat{}) }, func(Mat, int, int) float32 { return 0 })
			check("Mul with bias", func(c Mat) { e.Mul(c, a, &packed, bias.Repeat(m)) }, func(_ Mat, _, j int) float32 { return bias.Data[j] })
			check("Mul transposed", func(c Mat) { e.Mul(c, a, &packedT, c) }, itself)
			sum, want := NewMat(1, n), make([]float32, n)
			check("AddOuter", func(c Mat) { e.AddOuter(c, sum, aT, b) }, itself)
			for x := range k * n {
				want[x%n] += float32(e.operand(b.Row(x / n)[x%n]))
			}
			mustBeClose(t, "AddOuter's sum", sum.Data, want, 2e-4)
		}
	})
}

func TestIntegerProductsAreCloseAndCannotOverflow(t *testing.T) {
	for _, r := range supported() {
		if r.short == nil {
			continue
		}
		e, rng := &processor{routines: r, format: r.short, scratch: make([]Arena, 1)}, rand.New(rand.NewPCG(3, 4))
		for trial := range 60 {
			m, k, n := 1+rng.IntN(20), 1+rng.IntN(1<<(2+trial%10)), 1+rng.IntN(70)
			a, b, bT := random(rng, m, k), NewMat(k, n), random(rng, n, k)
			copy(bT.Row(0), a.Row(0)) // the largest sum that there can be
			scale(a.Row(m-1), a.Row(m-1), []float32{0, 1e-12, 1e12}[trial%3])
			e.transpose(b, bT)
			var packed Packed
			if trial%2 == 0 {
				e.Pack(&packed, b)
			} else {
				e.PackTransposed(&packed, bT)
			}
			c, buffer := guarded(rng, m, n)
			e.Mul(c, a, &packed, Mat{})
			for x := range m * n {
				row, column, got := a.Row(x/n), bT.Row(x%n), &c.Row(x / n)[x%n]
				if want := dot(row, column); !(math.Abs(float64(*got-want)) <= 1e-4*float64(sqrt(dot(row, row))*sqrt(dot(column, column)))) {
					t.Fatalf("%d×%d×%d: element %d is %v, want %v", m, k, n, x, *got, want)
				}
				*got = sentinel
			}
			mustBeClose(t, "what lies around", buffer, slices.Repeat([]float32{sentinel}, len(buffer)), 0)
		}
	}
}

func TestGELUMatchesItsTwoDefinitions(t *testing.T) {
	for x := -12.0; x < 12; x += 0.01 {
		in, exact, quick := Column([]float32{float32(x)}), NewMat(1, 1), NewMat(1, 1)
		Portable().GELU(exact, in, ExactGELU)
		Portable().GELU(quick, in, TanhGELU)
		want := []float32{float32(x / 2 * (1 + math.Erf(x/math.Sqrt2))), float32(x / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x))))}
		mustBeClose(t, fmt.Sprint("GELU of ", x), append(exact.Data, quick.Data...), want, 4e-6)
	}
}

func TestAttentionMatchesItsDefinition(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e *processor) {
		for _, size := range []int{5, 16, 41} {
			rng := rand.New(rand.NewPCG(4, 5))
			l := Layout{Heads: 3, Width: WidthFor(37), Memory: []Span{{0, 37}, {37, 2}}, Queries: []Span{{11, 7}, {0, 11}}}
			dim := l.Heads * size
			queries, memory, mask := random(rng, 18, dim), random(rng, 39, dim), random(rng, 18, l.Width)
			weights, mixed, spread := NewMat(18, l.Heads*l.Width), random(rng, 18, dim), random(rng, 39, dim)
			e.Attend(mixed, weights, queries, e.Arranged(&Arena{}, memory, l), memory, mask, 0.5, l)
			e.Spread(spread, weights, queries, l)

			wantMixed, wantSpread := NewMat(18, dim), NewMat(39, dim)
			for g, span := range l.Memory {
				for x := range l.Queries[g].Len * l.Heads {
					i, at := l.Queries[g].Start+x/l.Heads, x%l.Heads*size
					p := make([]float32, span.Len)
					for j := range p {
						p[j] = mask.Row(i)[j] + dot(queries.from(i, at)[:size], memory.from(span.Start+j, at))
					}
					softmax(p, 0.5)
					for j := range p {
						for d := at; d < at+size; d++ {
							wantMixed.Row(i)[d] += p[j] * memory.Row(span.Start + j)[d]
							wantSpread.Row(span.Start + j)[d] += p[j] * queries.Row(i)[d]
						}
					}
				}
			}
			for i := range mixed.Rows {
				mustBeClose(t, "Attend", mixed.Row(i), wantMixed.Row(i), 1e-4)
			}
			for i := range spread.Rows {
				mustBeClose(t, "Spread", spread.Row(i), wantSpread.Row(i), 1e-4)
			}
		}
	})
}

func TestLikeliestSkipsBannedClasses(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e *processor) {
		logits := NewMat(1, 37)
		for j := range logits.Data {
			logits.Data[j] = float32(math.Log(float64(j*5%37 + 1))) // weights 1 to 37, shuffled
		}
		best := [][]Choice{{{}, {}, {Class: 1}, {Class: 22}, {Class: 37, P: 1}}}
		e.Likeliest(best, 2, logits, [][]int{{22}}) // the class of weight 37
		const total = 36 * 37 / 2
		got := []float32{float32(best[0][0].Class), best[0][0].P, float32(best[0][1].Class), best[0][1].P, best[0][2].P, best[0][3].P, best[0][4].P}
		mustBeClose(t, "Likeliest", got, []float32{7, 36.0 / total, 29, 35.0 / total, 6.0 / total, 0, 0}, 1e-6)
	})
}

func TestDropoutDropsItsShareIndependently(t *testing.T) {
	forEachEngine(t, func(t *testing.T, e *processor) {
		x := Mat{300, 333, 333, slices.Repeat([]float32{1}, 300*333)}
		e.Dropout(x, x, 0.2, 77)
		n := float32(len(x.Data))
		mean, neighbours := dot(x.Data, x.Data)*0.8/n, dot(x.Data[1:], x.Data)/n
		mustBeClose(t, "moments", []float32{mean, neighbours}, []float32{1, 1}, 0.005)
	})
}

func TestPanicOnAnotherThreadReachesTheCaller(t *testing.T) {
	e, _ := newProcessor(best, false)
	e.SetThreads(2)
	defer func() {
		if got := recover(); got != "last item" {
			t.Errorf("recovered %v", got)
		}
	}()
	e.each(100, minWork, func(i int) {
		if i == 99 {
			panic("last item")
		}
	})
}

func BenchmarkProducts(b *testing.B) {
	for _, r := range supported() {
		for precision, f := range map[string]*format{"float32": r.single, "bfloat16": r.half, "int16": r.short} {
			if f == nil {
				continue
			}
			e := &processor{routines: r, format: f, scratch: make([]Arena, 1)}
			for _, s := range [][3]int{{1700, 128, 512}, {1700, 384, 1536}, {64, 768, 1536}, {128, 128, 8000}} {
				var arena Arena
				noise := func(rows, cols int) Mat {
					m := arena.New(rows, cols)
					e.Copy(m, random(rand.New(rand.NewPCG(1, 1)), rows, cols))
					return m
				}
				x, w, y := noise(s[0], s[1]), noise(s[1], s[2]), noise(s[0], s[2])
				var p Packed
				e.Pack(&p, w)
				run := func(name string, product func()) {
					b.Run(fmt.Sprintf("%s/%s/%s/%dx%dx%d", r.name, precision, name, s[0], s[1], s[2]), func(b *testing.B) {
						for b.Loop() {
							product()
						}
						b.ReportMetric(2e-9*float64(s[0]*s[1]*s[2]*b.N)/b.Elapsed().Seconds(), "GFLOP/s")
					})
				}
				run("Mul", func() { e.Mul(y, x, &p, Mat{}) })
				run("AddOuter", func() { e.AddOuter(w, Mat{}, x, y) })
			}
		}
	}
}
