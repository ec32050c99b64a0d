package pretrained

import (
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// A Pass takes batches through a model. Ask it for one of States, Firsts and Logits, and add any head or loss to Graph.
type Pass struct {
	// Graph has the tuned layers. The frozen ones run apart, so that no gradient is made for them.
	Graph *nn.Graph
	// Tokens is the current batch.
	Tokens nn.Tokens
	Model  *Model

	engine                      *kernel.Engine
	lower                       *nn.Graph
	positions, segments, firsts nn.Tokens
}

// NewPass returns a pass on the kind of engine that all passes of the model share. Any head must have been added.
func (m *Model) NewPass(e *kernel.Engine) *Pass {
	m.fixed.MoveTo(e)
	m.Tuned.MoveTo(e)
	return &Pass{Graph: nn.NewGraph(e), Model: m, engine: e, lower: nn.NewGraph(e)}
}

// States has a row for each token.
func (p *Pass) States() *nn.Node { return p.states(nil) }

// Firsts has a row for the first token of each sequence, which is what an encoder's classifier reads.
func (p *Pass) Firsts() *nn.Node { return p.states(&p.firsts) }

// states drops the rows that are not wanted as soon as no other row can see them.
func (p *Pass) states(wanted *nn.Tokens) *nn.Node {
	m := p.Model
	g := byLayer(m, 0, p.lower, p.Graph)
	x := nn.Sum(g, m.wordIDs.Apply(g, &p.Tokens), m.positionIDs.Apply(g, &p.positions))
	if m.segmentIDs != nil {
		x = nn.Sum(g, x, m.segmentIDs.Apply(g, &p.segments))
	}
	if m.Shape.NormAfter {
		x = m.norm.Apply(g, x)
	}
	for i, b := range m.blocks {
		g = byLayer(m, i+1, p.lower, p.Graph)
		if x = b.Attend(g, x, &p.Tokens); wanted != nil && i == len(m.blocks)-1 {
			x = nn.Select(g, x, wanted)
		}
		x = b.FeedForward(g, x)
	}
	if !m.Shape.NormAfter {
		x = m.norm.Apply(g, x)
	}
	return x
}

// Logits has a row for each sequence, and a column for each of the model's Labels. It must have some.
func (p *Pass) Logits() *nn.Node {
	activate := nn.Tanh
	if p.Model.Type == "distilbert" {
		activate = nn.Rectify
	}
	return p.Model.classify.Apply(p.Graph, activate(p.Graph, p.Model.pool.Apply(p.Graph, p.Firsts())))
}

// Read returns a node's latest value, on the host.
func (p *Pass) Read(n *nn.Node) nn.Mat { return p.engine.Fetch(n.Value()) }

// Feed sets the batch, and runs the frozen layers on it. No sequence may be empty.
func (p *Pass) Feed(batch ...Encoding) error {
	for _, tokens := range []*nn.Tokens{&p.Tokens, &p.positions, &p.segments, &p.firsts} {
		tokens.Reset()
	}
	for _, e := range batch {
		p.firsts.Add(len(p.Tokens.IDs))
		p.Tokens.Add(e.IDs...)
		for i := range e.IDs {
			segment := 0
			if i >= e.First && p.Model.segmentCount > 1 {
				segment = 1
			}
			p.positions.Add(p.Model.firstPosition + i)
			p.segments.Add(segment)
		}
	}
	return p.lower.Run()
}

// Run feeds a batch, and runs the rest.
func (p *Pass) Run(batch ...Encoding) error {
	if err := p.Feed(batch...); err != nil {
		return err
	}
	return p.Graph.Run()
}
