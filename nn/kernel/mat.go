// Package kernel does all the arithmetic of package nn: matrix products, attention
// and element-wise functions. It defines what a [Device] computes, and is one for the
// processor, on the widest instructions that it has.
//
// Every result is the same, bit for bit, on any number of threads: work is only
// ever split between outputs, never inside one sum. Destinations come first in
// each argument list. Shapes that do not fit are a bug in the caller, and panic.
package kernel

import "fmt"

//go:generate go -C internal/gen run . -out ../../asm_amd64.s -stubs ../../asm_amd64.go -pkg kernel

// A Mat is a view of a row-major matrix.
type Mat struct {
	Rows, Cols, Stride int
	Data               []float32
}

// NewMat returns a matrix of zeros.
func NewMat(rows, cols int) Mat { return Mat{rows, cols, cols, make([]float32, rows*cols)} }

// Row returns the elements of row i.
func (m Mat) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Slice returns a view of n rows from start.
func (m Mat) Slice(start, n int) Mat {
	if start+n > m.Rows {
		panic(fmt.Sprintf("kernel: rows %d to %d of %d", start, start+n, m.Rows))
	}
	if n == 0 {
		return Mat{0, m.Cols, m.Stride, nil}
	}
	return Mat{n, m.Cols, m.Stride, m.from(start, 0)}
}

// Columns returns a view of n columns from start.
func (m Mat) Columns(start, n int) Mat {
	if start+n > m.Cols {
		panic(fmt.Sprintf("kernel: columns %d to %d of %d", start, start+n, m.Cols))
	}
	return Mat{m.Rows, n, m.Stride, m.Data[min(start, len(m.Data)):]}
}

// Repeat returns a view in which the first row stands n times.
func (m Mat) Repeat(n int) Mat { return Mat{n, m.Cols, 0, m.Data} }

func (m Mat) from(i, j int) []float32 { return m.Data[i*m.Stride+j:] }

// MustBe guards assembly and GPU code, which check no bounds.
func (m Mat) MustBe(rows, cols int) {
	if m.Rows != rows || m.Cols != cols || rows > 0 && len(m.Data) < (rows-1)*m.Stride+cols {
		panic(fmt.Sprintf("kernel: got a %d×%d matrix of %d elements, want %d×%d", m.Rows, m.Cols, len(m.Data), rows, cols))
	}
}

// A Span is a run of rows.
type Span struct{ Start, Len int }

// Rows lists the rows in s.
func (s Span) Rows() []int {
	rows := make([]int, s.Len)
	for i := range rows {
		rows[i] = s.Start + i
	}
	return rows
}

// Longest returns the greatest length among spans.
func Longest(spans []Span) (n int) {
	for _, span := range spans {
		n = max(n, span.Len)
	}
	return n
}

// Column returns a view of values as one column.
func Column(values []float32) Mat { return Mat{len(values), 1, 1, values} }

// Of returns a view of the rows in s.
func (m Mat) Of(s Span) Mat { return m.Slice(s.Start, s.Len) }

func ceilDiv(n, d int) int { return (n + d - 1) / d }
func roundUp(n, d int) int { return ceilDiv(n, d) * d }
