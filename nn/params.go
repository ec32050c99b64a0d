package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// A Param is a matrix of weights and its gradient.
type Param struct {
	Name        string
	Value, Grad Mat

	// Products read the weights packed, forward and transposed. Each copy is made
	// when it is first needed after a change.
	copies [2]kernel.Packed
	fresh  [2]bool
}

func (p *Param) packed(c *Context, transposed bool) *kernel.Packed {
	i, pack := 0, c.Pack
	if transposed {
		i, pack = 1, c.PackTransposed
	}
	if !p.fresh[i] {
		pack(&p.copies[i], p.Value)
		p.fresh[i] = true
	}
	return &p.copies[i]
}

// Changed must follow any write to Value.
func (p *Param) Changed() { p.fresh = [2]bool{} }

// Params are the weights of one network, and make its layers.
type Params struct {
	List  []*Param
	rng   *rand.Rand
	arena kernel.Arena
	// engine is nil while the weights are on the host.
	engine *kernel.Engine
}

// NewParams returns an empty set whose initial values come from seed.
func NewParams(seed uint64) *Params { return &Params{rng: rand.New(rand.NewPCG(seed, 0))} }

// Frozen returns an empty set whose values are to be loaded, and never trained. It has no gradients.
func Frozen() *Params { return &Params{} }

func (ps *Params) add(name string, rows, cols int, draw func() float64) *Param {
	p := &Param{Name: name, Value: ps.arena.New(rows, cols)}
	if ps.rng != nil {
		p.Grad = ps.arena.Zeros(rows, cols)
		for i := range p.Value.Data {
			p.Value.Data[i] = float32(draw())
		}
	}
	ps.List = append(ps.List, p)
	return p
}

// MoveTo puts the weights in an engine's memory. It must come after the last layer is
// made, and before any use on an engine that is not on the host. Weights on the GPU
// stay where they are, since all its engines can read them.
func (ps *Params) MoveTo(e *kernel.Engine) {
	if e.OnHost() || ps.engine != nil {
		return
	}
	ps.engine, ps.arena = e, kernel.Arena{Device: e.Device}
	for _, p := range ps.List {
		p.Value, p.Grad = e.Put(&ps.arena, p.Value), ps.arena.Zeros(p.Grad.Rows, p.Grad.Cols)
	}
}

// uniform draws from ±1/√fanIn.
func (ps *Params) uniform(name string, rows, cols, fanIn int) *Param {
	limit := 1 / math.Sqrt(float64(fanIn))
	return ps.add(name, rows, cols, func() float64 { return (2*ps.rng.Float64() - 1) * limit })
}

// Named returns the weights with a name, which must be there.
func (ps *Params) Named(name string) *Param {
	return ps.List[slices.IndexFunc(ps.List, func(p *Param) bool { return p.Name == name })]
}

// Count returns the number of weights.
func (ps *Params) Count() (n int) {
	for _, p := range ps.List {
		n += len(p.Value.Data)
	}
	return n
}

// ClearGrads discards the gradients gathered since the last update.
func (ps *Params) ClearGrads() {
	for _, p := range ps.List {
		ps.arena.Clear(p.Grad)
	}
}
