package manipulation

import (
	"context"
	"errors"
	"fmt"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/train"
)

// Method returns a method that is built on this package. They all have one version.
func Method(name, summary string, defaults func() experiments.System) experiments.Method {
	return experiments.Method{
		Name: name, Summary: summary, New: defaults,
		Version: 2, Needs: experiments.Needs{Task: corpus.Describe}, Tokenized: true, Accelerated: true, Probeable: true,
	}
}

// The paper's two models.
var (
	LSTM = Method("lstm", "The paper's LSTM: joint attention, gated copying and competing objectives.",
		func() experiments.System { return new(defaultProposed()) })
	Transformer = Method("transformer", "The paper's Transformer, with or without copying.",
		func() experiments.System { return defaultTransformer() })
)

func defaultProposed() proposed { return proposed{Recipe: DefaultRecipe(), Lambda: 0.2} }

// proposed is the method of section 4.
type proposed struct {
	Recipe
	// Lambda weighs content against style: λ in Eq. 4.
	Lambda float32 `json:"lambda"`
	// Coverage weighs the coverage constraint: η in Eq. 6.
	Coverage float32 `json:"coverage"`
}

func (p proposed) Validate() error {
	if p.Coverage > 0 && !p.Copy {
		return errors.New("coverage constrains copying, so it needs copy: true")
	}
	return errors.Join(p.Recipe.Validate(), train.Within("lambda", p.Lambda, 0, 1), train.Within("coverage", p.Coverage, 0, 1000))
}

func (p proposed) objective(m *Model) Objective { return Joint(m, p.Lambda, p.Coverage) }

func (p proposed) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return p.Train(ctx, env, p.objective)
}

// proposedTransformer lets specs set the two fields of its Network that an LSTM lacks.
type proposedTransformer struct {
	proposed
	Blocks *int `json:"blocks"`
	Heads  *int `json:"heads"`
}

func defaultTransformer() *proposedTransformer {
	t := &proposedTransformer{proposed: defaultProposed()}
	n := &t.Network
	n.Blocks, n.Heads, n.Copy, n.Dropout = 3, 8, false, 0.1
	t.Blocks, t.Heads = &n.Blocks, &n.Heads
	return t
}

func (t *proposedTransformer) Validate() error {
	n := t.Network
	if n.Heads < 1 || n.Width%n.Heads != 0 {
		return fmt.Errorf("heads is %d, but must divide width, which is %d", n.Heads, n.Width)
	}
	return errors.Join(t.proposed.Validate(), train.Within("blocks", n.Blocks, 1, 24), n.checkWeights())
}
