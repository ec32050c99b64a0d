package kernel

import (
	"cmp"
	"slices"
)

// An Engine is a device with the memory that its users share.
type Engine struct {
	Device
	// Temp is for callers to reset and use, so that all of them share one scratch space.
	Temp Arena

	pool pool
}

// NewEngine returns an engine on the CPU, with one thread.
func NewEngine(bfloat16 bool) (*Engine, error) {
	c, err := newProcessor(best, bfloat16)
	if err != nil {
		return nil, err
	}
	return On(c), nil
}

// Quickest returns an engine on the CPU that multiplies in a 16-bit format, if one is quicker there than float32.
func Quickest() *Engine {
	return On(&processor{routines: best, format: cmp.Or(best.half, best.short, best.single), scratch: make([]Arena, 1)})
}

// Portable returns an engine in plain Go and float32, to which tests hold other devices.
func Portable() *Engine {
	return On(&processor{routines: portable, format: portable.single, scratch: make([]Arena, 1)})
}

// On returns an engine for a device.
func On(d Device) *Engine { return &Engine{Device: d, Temp: Arena{Device: d}} }

// OnHost reports whether the engine's matrices can be read through Data.
func (e *Engine) OnHost() bool {
	_, ok := e.Device.(*processor)
	return ok
}

// Put returns a matrix of the host as one of the engine: itself, or a copy from arena.
func (e *Engine) Put(arena *Arena, host Mat) Mat {
	if e.OnHost() {
		return host
	}
	m := arena.New(host.Rows, host.Cols)
	e.Upload(m, host)
	return m
}

// Fetch returns a matrix of the engine as one of the host: itself, or a copy.
func (e *Engine) Fetch(m Mat) Mat {
	if e.OnHost() {
		return m
	}
	host := NewMat(m.Rows, m.Cols)
	e.Download(host, m)
	return host
}

// NewArena returns an arena that Recycle empties.
func (e *Engine) NewArena() *Arena {
	a := &Arena{Device: e.Device, pool: &e.pool}
	e.pool.arenas = append(e.pool.arenas, a)
	return a
}

// Recycle expires the matrices of all arenas from NewArena, and lets any of them have
// the memory. Training and search take turns, so they then need only the larger share.
func (e *Engine) Recycle() {
	for _, a := range e.pool.arenas {
		e.pool.free, a.blocks, a.size = append(e.pool.free, a.blocks...), nil, 0
	}
	slices.SortFunc(e.pool.free, func(a, b []float32) int { return cap(a) - cap(b) })
}
