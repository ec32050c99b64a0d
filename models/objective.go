package models

import (
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/nn"
)

// An Objective is what a system trains its model on.
type Objective interface {
	// Backpropagate adds to the model's gradient, and returns the loss per instance.
	Backpropagate(step Step) (loss float64, err error)
	// Tensors returns any state of its own that training needs in order to resume.
	Tensors() []nn.Tensor
}

// A Step is the work of one update.
type Step struct {
	Instances []corpus.Instance
	Seed      uint64 // for all its randomness
	Rate      float64
	Update    int // counted from 0
}

// A Lesson is a batch with the graph that learns from it.
type Lesson struct {
	*Batch
	Graph  *nn.Graph
	States *nn.Node // the decoder's
}

// NewLesson returns a lesson whose loss has coverage as the η of Eq. 6.
func (m *Model) NewLesson(coverage float32) Lesson {
	l := Lesson{Batch: &Batch{model: m}, Graph: nn.NewGraph(m.Engine)}
	l.States = m.teach(l.Graph, l.Batch, coverage)
	return l
}

// Set chooses what the lesson teaches.
func (l Lesson) Set(references []corpus.Sentence, examples []Example, seed uint64) {
	l.setExamples(references, examples, seed)
	l.Graph.Seed(seed)
}

// Run adds the lesson's gradient to the model's, and returns its loss.
func (l Lesson) Run() (float64, error) {
	if err := l.Graph.Run(); err != nil {
		return 0, err
	}
	return l.Graph.Cost(), nil
}

// joint is the objective of Eq. 4 and 6.
type joint struct {
	Lesson
	lambda float32
}

// Joint weighs the content objective of Eq. 2 by lambda against the style objective
// of Eq. 3, and adds the coverage of both with the weight eta.
func Joint(m *Model, lambda, eta float32) Objective { return joint{m.NewLesson(eta), lambda} }

func (j joint) Backpropagate(step Step) (float64, error) {
	var references []corpus.Sentence
	var examples []Example
	share := 1 / float32(len(step.Instances))
	for i, in := range step.Instances {
		references = append(references, in.Reference)
		if j.lambda > 0 { // Eq. 2: y from (x, y′)
			examples = append(examples, Example{in.Record, i, in.Sentence, j.lambda * share})
		}
		if j.lambda < 1 { // Eq. 3: y′ from (x′, y′)
			examples = append(examples, Example{in.ReferenceRecord, i, in.Reference, (1 - j.lambda) * share})
		}
	}
	j.Set(references, examples, step.Seed)
	return j.Run()
}

func (joint) Tensors() []nn.Tensor { return nil }
