package kernel

// Products are made of panels: strips of at most 32 columns of the right operand,
// stored row after row. A word is 32 bits, which in a 16-bit format hold two elements
// that are neighbours along the summed dimension.
const (
	panelWidth = 32
	blockDepth = 256 // words; a panel this deep fits the first-level cache
	blockRows  = 128
	tileRows   = 8
)

// A format is the number format of a product's operands.
type format struct {
	perWord int
	// scaleWords follow each block of summed elements.
	scaleWords int
	panel      panelFunc
	// narrow converts a row of the left operand. It is nil for float32.
	narrow func(dst, src []float32)
	// strip converts columns of the right operand to a panel. It is nil for a format with scales.
	strip func(dst, src []float32, stride, rows, cols int)
}

func float32Format(panel panelFunc) *format {
	return &format{perWord: 1, panel: panel, strip: func(dst, src []float32, stride, rows, cols int) {
		for i := range rows {
			copy(dst[i*panelWidth:], src[i*stride:][:cols])
		}
	}}
}

func (f *format) words(elements int) int { return ceilDiv(elements, f.perWord) }

// inWords returns the rows of a in this format. buffer must be able to hold them.
func (f *format) inWords(buffer, a Mat) Mat {
	if f.narrow == nil {
		return a
	}
	for i := range a.Rows {
		f.narrow(buffer.Row(i), a.Row(i))
	}
	return Mat{a.Rows, f.words(a.Cols), buffer.Stride, buffer.Data}
}

// block returns how many of k summed elements to take at a time: equal shares,
// none much deeper than blockDepth.
func (f *format) block(k int) int {
	return roundUp(ceilDiv(k, ceilDiv(f.words(k), blockDepth)), panelWidth)
}

// before returns the words that the first k elements take, in blocks of a size.
func (f *format) before(k, block int) int { return f.words(k) + ceilDiv(k, block)*f.scaleWords }

// resize gives p a row of words for each panel.
func (e *processor) resize(p *Packed, rows, cols int) {
	if p.Rows != rows || p.Cols != cols {
		*p = Packed{Rows: rows, Cols: cols, Words: e.packed.New(ceilDiv(cols, panelWidth), e.format.before(rows, e.format.block(rows))*panelWidth)}
	}
}

// widthAt returns the width of the panel that starts at column j of n.
func widthAt(j, n int) int { return min(panelWidth, n-j) }

func (e *processor) Pack(p *Packed, b Mat) {
	if e.format.strip == nil {
		e.shared.Reset()
		transposed := e.shared.New(b.Cols, b.Rows)
		e.transpose(transposed, b)
		e.PackTransposed(p, transposed)
		return
	}
	e.resize(p, b.Rows, b.Cols)
	e.strips(e.format, p.Words, b)
}

func (e *processor) strips(f *format, panels, b Mat) {
	b.MustBe(b.Rows, b.Cols)
	e.each(panels.Rows, panels.Cols, func(i int) {
		j := i * panelWidth
		f.strip(panels.Row(i), b.from(0, j), b.Stride, b.Rows, widthAt(j, b.Cols))
	})
}

func (e *processor) PackTransposed(p *Packed, b Mat) {
	f, block := e.format, e.format.block(b.Cols)
	e.resize(p, b.Cols, b.Rows)
	e.split(p.Words.Rows, p.Words.Cols, func(scratch *Arena, lo, hi int) {
		buffer := scratch.New(panelWidth, roundUp(f.before(block, block), cacheLine))
		for i := lo; i < hi; i++ {
			for k := 0; k < b.Cols; k += block {
				rows := f.inWords(buffer, b.Slice(i*panelWidth, widthAt(i*panelWidth, b.Rows)).Columns(k, min(block, b.Cols-k)))
				rows.Cols += f.scaleWords
				e.transpose(Mat{rows.Cols, rows.Rows, panelWidth, p.Words.from(i, f.before(k, block)*panelWidth)}, rows)
			}
		}
	})
}

// Transpose sets dst = srcᵀ, on the host.
func Transpose(dst, src Mat) { (&processor{routines: best}).transpose(dst, src) }

// transpose lets its last band of 8 rows overlap the one before, which is quicker
// than finishing element by element.
func (e *processor) transpose(dst, src Mat) {
	dst.MustBe(src.Cols, src.Rows)
	src.MustBe(src.Rows, src.Cols)
	done := 0
	if src.Rows >= 8 && src.Cols >= 8 {
		done = src.Cols &^ 7
		for band := 0; band < src.Rows; band += 8 {
			i := min(band, src.Rows-8)
			e.routines.transposeBand(dst.from(0, i), src.from(i, 0), dst.Stride, src.Stride, done/8)
		}
	}
	if done < src.Cols {
		transposeAny(dst.from(done, 0), src.from(0, done), dst.Stride, src.Stride, src.Rows, src.Cols-done)
	}
}

// pace returns the nextStep that prefetches one panel in the time that rows take.
func pace(rows int) int { return min(4*cacheLine, ceilDiv(4*panelWidth, ceilDiv(rows, tileRows))) }

var zeros [panelWidth]float32

// orZeros returns m from (i, j) on and its stride, or zeros if m is the zero Mat.
func (m Mat) orZeros(i, j int) ([]float32, int) {
	if m.Data == nil {
		return zeros[:], 0
	}
	return m.from(i, j), m.Stride
}

func (e *processor) Mul(c, a Mat, b *Packed, init Mat) {
	c.MustBe(a.Rows, b.Cols)
	a.MustBe(c.Rows, b.Rows)
	if init.Data != nil {
		init.MustBe(c.Rows, c.Cols)
	}
	tiles, panels := ceilDiv(c.Rows, tileRows), b.Words.Rows
	cost := e.format.words(b.Rows) * 4
	if tiles >= 2*len(e.scratch) { // rows keep each thread to the data it made
		e.split(tiles, panels*cost, func(scratch *Arena, lo, hi int) {
			e.mul(scratch, c, a, b, init, lo*tileRows, min(hi*tileRows, c.Rows), 0, panels)
		})
		return
	}
	e.split(panels, tiles*cost, func(scratch *Arena, lo, hi int) {
		e.mul(scratch, c, a, b, init, 0, c.Rows, lo, hi)
	})
}

// mul makes rows top to bottom of panels first to last, both exclusive at the end.
func (e *processor) mul(scratch *Arena, c, a Mat, b *Packed, init Mat, top, bottom, first, last int) {
	if top == bottom {
		return
	}
	f := e.format
	block := f.block(a.Cols)
	height := roundUp(ceilDiv(bottom-top, ceilDiv(bottom-top, blockRows)), tileRows)
	buffer := scratch.New(height, roundUp(f.before(block, block), cacheLine))
	for i := top; i < bottom; i += height {
		sofar := init
		for k := 0; k < a.Cols; k += block {
			left := f.inWords(buffer, a.Slice(i, min(height, bottom-i)).Columns(k, min(block, a.Cols-k)))
			at := f.before(k, block) * panelWidth
			for p := first; p < last; p++ {
				j := p * panelWidth
				start, startStride := sofar.orZeros(i, j)
				// Weights seldom stay in cache from one use to the next.
				next := b.Words.from(min(p+1, last-1), at)
				f.panel(c.from(i, j), start, left.Data, b.Words.from(p, at),
					c.Stride, startStride, left.Stride, 1, panelWidth, left.Rows, widthAt(j, c.Cols), left.Cols, next, pace(left.Rows))
			}
			sofar = c
		}
	}
}

func (e *processor) AddOuter(c, sum, a, b Mat) {
	c.MustBe(a.Cols, b.Cols)
	b.MustBe(a.Rows, c.Cols)
	if sum.Data != nil {
		sum.MustBe(1, c.Cols)
	}
	if a.Rows == 0 {
		return
	}
	f := e.format
	if f.strip == nil {
		f = e.routines.single
	}
	block := f.block(a.Rows)
	e.shared.Reset()
	left := e.shared.New(ceilDiv(a.Cols, panelWidth), f.words(block)*panelWidth)
	one := f.inWords(e.shared.New(1, cacheLine), Mat{1, 2, 2, []float32{1, 1}}).Data
	for k := 0; k < a.Rows; k += block {
		rows := min(block, a.Rows-k)
		depth := f.words(rows)
		e.strips(f, left, a.Slice(k, rows))
		e.split(ceilDiv(c.Cols, panelWidth), depth*c.Rows, func(scratch *Arena, lo, hi int) {
			right := scratch.New(depth, panelWidth).Data
			for j := lo * panelWidth; j < hi*panelWidth; j += panelWidth {
				cols := widthAt(j, c.Cols)
				f.strip(right, b.from(k, j), b.Stride, rows, cols)
				for i := 0; i < c.Rows; i += panelWidth {
					out := c.from(i, j)
					f.panel(out, out, left.Row(i/panelWidth), right,
						c.Stride, c.Stride, 1, panelWidth, panelWidth, widthAt(i, c.Rows), cols, depth, left.Row((i/panelWidth+1)%left.Rows), pace(panelWidth))
				}
				if sum.Data != nil {
					f.panel(sum.Data[j:], sum.Data[j:], one, right, 0, 0, 0, 0, panelWidth, 1, cols, depth, right, 0)
				}
			}
		})
	}
}
