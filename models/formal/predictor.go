package formal

import (
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/models/decode"
	"github.com/ctrltext/ctrltext/models/reward"
	"github.com/ctrltext/ctrltext/nn"
)

// A predictor tells the control from X and Y. It reads one after the other or, if it is
// paired, their words side by side.
type predictor struct {
	vocabulary      Vocabulary
	paired          bool
	params          *nn.Params
	adam            *nn.Adam
	words           *nn.Embedding
	table           nn.Mat // of words
	reader          nn.GRU
	hidden, classes *nn.Dense

	graph      *nn.Graph // learns from examples
	x, y, ends nn.Tokens
	inTurn     nn.Tokens // each example's rows among those of x and then y
	labels     nn.Labels
}

func newPredictor(n *Network, width int, seed uint64) *predictor {
	ps := nn.NewParams(^seed)
	p := &predictor{vocabulary: n.vocabulary, paired: n.additions.has(pairing), params: ps, graph: nn.NewGraph(n.Engine)}
	p.words = ps.Embedding("predictor.words", n.vocabulary.Len(), width/2)
	p.table = ps.List[0].Value
	n.Engine.Scale(p.table, p.table, 0.1)
	if n.additions.has(lengths) { // The control is a matter of lengths, which most words are too rare to teach.
		for id := decode.End + 1; id < p.table.Rows; id++ {
			p.table.Row(id)[0] = float32(utf8.RuneCountInString(n.vocabulary.Token(id))-5) / 2
		}
	}
	read := p.table.Cols
	if p.paired {
		read *= 2
	}
	p.reader = ps.GRU("predictor.reader", read, width)
	p.hidden, p.classes = ps.Dense("predictor.hidden", width, width), ps.Dense("predictor.classes", width, len(reward.Levels))
	p.adam = nn.NewAdam(n.Engine, ps, 5)
	p.minimize(p.graph, p.words.Apply(p.graph, &p.y))
	return p
}

// minimize adds L₂, the cross-entropy of the controls, for the embeddings y of outputs.
func (p *predictor) minimize(g *nn.Graph, y *nn.Node) {
	var states *nn.Node
	if x := p.words.Apply(g, &p.x); p.paired {
		states = p.reader.Apply(g, nn.Concat(g, x, y), &p.x)
	} else {
		states = p.reader.Apply(g, nn.Select(g, nn.Stack(g, x, y), &p.inTurn), &p.inTurn)
	}
	g.Minimize(p.classes.Loss(g, nn.Tanh(g, p.hidden.Apply(g, nn.Select(g, states, &p.ends))), &p.labels))
}

// read takes the examples of the next run, whose mean loss gets a weight.
func (p *predictor) read(examples []Example, weight float32) {
	p.x.Reset()
	p.y.Reset()
	p.inTurn.Reset()
	p.ends.Reset()
	p.labels.Reset()
	for _, e := range examples {
		p.x.Add(p.vocabulary.IDs(e.X, nil)...)
		p.y.Add(p.vocabulary.IDs(e.Y, nil)...)
		p.labels.Add(reward.Rank(e.Level), weight/float32(len(examples)))
	}
	for i, x := range p.x.Spans {
		if p.paired {
			p.ends.Add(x.Start + x.Len - 1)
			continue
		}
		y := p.y.Spans[i]
		y.Start += len(p.x.IDs)
		p.inTurn.Add(append(x.Rows(), y.Rows()...)...)
		p.ends.Add(len(p.inTurn.IDs) - 1)
	}
}

// learn makes one update, whatever gradients guiding has left.
func (p *predictor) learn(examples []Example, rate float64) (loss float64, err error) {
	p.params.ClearGrads()
	p.read(examples, 1)
	if err := p.graph.Run(); err != nil {
		return 0, err
	}
	return p.graph.Cost(), p.adam.Update(rate)
}

// guide adds to a graph's loss L₂ of the network's own choices, for the examples that
// the predictor has read. They must be the first of the loss graph's.
func (p *predictor) guide(n *Network, t *lossGraph, temperature float32) {
	g, d := t.graph, t.decoding
	logits := []*nn.Node{n.generator.Apply(g, g.Apply(headOp{&p.x}, d.states))}
	if d.gate != nil {
		logits = append(logits, d.gate)
	}
	p.minimize(g, g.Apply(&softWordOp{predictor: p, batch: t.batch, sharpness: 1 / temperature}, logits...))
}
