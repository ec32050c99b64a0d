package manipulation

import (
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
)

// An Objective is what a system trains its model on.
type Objective interface {
	// Backpropagate adds to the model's gradient, and returns the loss per instance.
	Backpropagate(u Update) (loss float64, err error)
	// Tensors returns any state of its own that training needs in order to resume.
	Tensors() []nn.Tensor
}

// An Update is the trainer's, with its batch.
type Update struct {
	train.Update
	Instances []corpus.Instance
}

// A LossGraph is a batch with the graph that learns from it.
type LossGraph struct {
	*Batch
	Graph  *nn.Graph
	States *nn.Node // the decoder's
}

// NewLossGraph returns a graph whose loss has coverage as the η of Eq. 6.
func (m *Model) NewLossGraph(coverage float32) LossGraph {
	l := LossGraph{Batch: &Batch{model: m}, Graph: nn.NewGraph(m.Engine)}
	l.States = m.minimize(l.Graph, l.Batch, coverage)
	return l
}

// Run adds the gradient of some examples to the model's, and returns their loss.
func (l LossGraph) Run(references []corpus.Sentence, examples []Example, seed uint64) (float64, error) {
	l.Set(references, examples, seed)
	return l.Graph.Loss(seed)
}

// joint is the objective of Eq. 4 and 6.
type joint struct {
	LossGraph
	lambda float32
}

// Joint weighs the content objective of Eq. 2 by lambda against the style objective
// of Eq. 3, and adds the coverage of both with the weight eta.
func Joint(m *Model, lambda, eta float32) Objective { return joint{m.NewLossGraph(eta), lambda} }

func (j joint) Backpropagate(u Update) (float64, error) {
	var references []corpus.Sentence
	var examples []Example
	share := 1 / float32(len(u.Instances))
	for i, in := range u.Instances {
		references = append(references, in.Reference)
		if j.lambda > 0 { // Eq. 2: y from (x, y′)
			examples = append(examples, Example{in.Record, i, in.Sentence, j.lambda * share})
		}
		if j.lambda < 1 { // Eq. 3: y′ from (x′, y′)
			examples = append(examples, Example{in.ReferenceRecord, i, in.Reference, (1 - j.lambda) * share})
		}
	}
	return j.Run(references, examples, u.Seed)
}

func (joint) Tensors() []nn.Tensor { return nil }
