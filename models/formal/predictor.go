package formal

import (
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/metrics/reward"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// A predictor tells the control from X and Y, whose words it reads side by side.
type predictor struct {
	vocabulary      Vocabulary
	params          *nn.Params
	adam            *nn.Adam
	words           *nn.Embedding
	table           nn.Mat // of words
	reader          nn.GRU
	hidden, classes *nn.Dense

	graph      *nn.Graph // learns from examples
	x, y, ends nn.Tokens
	labels     nn.Labels
}

func newPredictor(n *Network, width int, seed uint64) *predictor {
	ps := nn.NewParams(^seed)
	p := &predictor{vocabulary: n.vocabulary, params: ps, words: ps.Embedding("predictor.words", n.vocabulary.Len(), width/2), graph: nn.NewGraph(n.Engine)}
	// The control is a matter of lengths, which most words are too rare to teach.
	p.table = ps.List[0].Value
	n.Engine.Scale(p.table, p.table, 0.1)
	for id := End + 1; id < p.table.Rows; id++ {
		p.table.Row(id)[0] = float32(utf8.RuneCountInString(n.vocabulary.Token(id))-5) / 2
	}
	p.reader = ps.GRU("predictor.reader", width/2*2, width)
	p.hidden, p.classes = ps.Dense("predictor.hidden", width, width), ps.Dense("predictor.classes", width, len(corpus.Levels()))
	p.adam = nn.NewAdam(n.Engine, ps, 5)
	p.minimize(p.graph, p.words.Apply(p.graph, &p.y))
	return p
}

// minimize adds L₂, the cross-entropy of the controls, for the embeddings y of outputs.
func (p *predictor) minimize(g *nn.Graph, y *nn.Node) {
	states := p.reader.Apply(g, nn.Concat(g, p.words.Apply(g, &p.x), y), &p.x)
	g.Minimize(p.classes.Loss(g, nn.Tanh(g, p.hidden.Apply(g, nn.Select(g, states, &p.ends))), &p.labels))
}

// read takes the examples of the next run, whose mean loss gets a weight.
func (p *predictor) read(examples []Example, weight float32) {
	p.x.Reset()
	p.y.Reset()
	p.ends.Reset()
	p.labels.Reset()
	for _, e := range examples {
		p.x.Add(p.vocabulary.IDs(e.X, nil)...)
		p.y.Add(p.vocabulary.IDs(e.Y, nil)...)
		p.ends.Add(len(p.x.IDs) - 1)
		p.labels.Add(reward.Control(e.Level), weight/float32(len(examples)))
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

// guide adds to a teacher's loss L₂ of the network's own choices, for the examples that
// the predictor has read. They must be the first of the teacher's.
func (p *predictor) guide(n *Network, t *teacher, temperature float32) {
	g, d := t.graph, t.decoding
	logits := n.generator.Apply(g, g.Apply(headOp{&p.x}, d.states))
	p.minimize(g, g.Apply(&softWordOp{predictor: p, batch: t.batch, sharpness: 1 / temperature}, logits, d.gate))
}

// headOp keeps as many rows as some tokens have.
type headOp struct{ tokens *nn.Tokens }

func (o headOp) Forward(c *nn.Context, in []nn.Mat) nn.Mat {
	y := c.Keep.New(len(o.tokens.IDs), in[0].Cols)
	c.Copy(y, in[0].Slice(0, y.Rows))
	return y
}

func (headOp) Backward(c *nn.Context, in []nn.Mat, _, dOut nn.Mat) []nn.Mat {
	dx := c.Keep.Zeros(in[0].Rows, in[0].Cols)
	c.Copy(dx.Slice(0, dOut.Rows), dOut)
	return []nn.Mat{dx}
}

// softWordOp lets gradients pass from the predictor to the decoder. From the logits of
// the generator and the gate, both over the temperature, it makes
//
//	g·Σ softmax(logits)ᵥ·E[v] + (1 − g)·E[x]
//
// where E is the predictor's embedding, and x the word of X at the same place.
type softWordOp struct {
	predictor *predictor
	batch     *batch
	sharpness float32

	choices           [][]kernel.Choice
	shares, generated nn.Mat
}

// softChoices is how many words count in the sum. At a low temperature the rest have no weight.
const softChoices = 8

func (o *softWordOp) Forward(c *nn.Context, in []nn.Mat) nn.Mat {
	table, rows := o.predictor.table, in[0].Rows
	logits, gate := c.Temp.New(rows, in[0].Cols), c.Temp.New(rows, 1)
	c.Scale(logits, in[0], o.sharpness)
	c.Scale(gate, in[1].Slice(0, rows), o.sharpness)
	o.shares, o.generated, o.choices = c.Keep.New(rows, 2), c.Keep.Zeros(rows, table.Cols), nil
	c.Shares(o.shares, gate)
	var banned [][]int
	for _, target := range o.batch.targets[:rows] {
		banned, o.choices = append(banned, target.Banned), append(o.choices, make([]kernel.Choice, min(softChoices, table.Rows)))
	}
	c.Likeliest(o.choices, len(o.choices[0]), logits, banned)
	out := c.Keep.New(rows, table.Cols)
	for row, choices := range o.choices {
		generated, shares := o.generated.Row(row), o.shares.Row(row)
		for _, choice := range choices {
			for j, e := range table.Row(choice.Class) {
				generated[j] += choice.P * e
			}
		}
		for j, copied := range table.Row(o.predictor.x.IDs[row]) {
			out.Row(row)[j] = shares[0]*generated[j] + shares[1]*copied
		}
	}
	return out
}

func (o *softWordOp) Backward(c *nn.Context, in []nn.Mat, _, dOut nn.Mat) []nn.Mat {
	dLogits, dGate := c.Keep.Zeros(in[0].Rows, in[0].Cols), c.Keep.Zeros(in[1].Rows, 1)
	for row, choices := range o.choices {
		// slope is the gradient of moving from the generated embedding to a word's.
		slope := func(word int) (sum float32) {
			for j, e := range o.predictor.table.Row(word) {
				sum += dOut.Row(row)[j] * (e - o.generated.Row(row)[j])
			}
			return sum * o.sharpness
		}
		shares := o.shares.Row(row)
		dGate.Data[row] = -shares[0] * shares[1] * slope(o.predictor.x.IDs[row])
		for _, choice := range choices {
			dLogits.Row(row)[choice.Class] = shares[0] * choice.P * slope(choice.Class)
		}
	}
	return []nn.Mat{dLogits, dGate}
}
