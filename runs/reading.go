package runs

import (
	"sync"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
)

// A Reading is a system's outputs for some instances, ready to be scored. All outputs
// reach all metrics through one.
type Reading struct {
	instances []corpus.Instance
	written   []corpus.Sentence
	tokens    func() []corpus.Sentence
	data      *corpus.Dataset
	method    experiments.Method
}

// Read takes a method's outputs as it wrote them.
func Read(method experiments.Method, data *corpus.Dataset, instances []corpus.Instance, written []corpus.Sentence) Reading {
	return Reading{instances, written, sync.OnceValue(func() []corpus.Sentence {
		if method.Tokenized {
			return written
		}
		reader, tokens := readerOf(data), make([]corpus.Sentence, len(written))
		for i, output := range written {
			tokens[i] = reader.Read(instances[i], output)
		}
		return tokens
	}), data, method}
}

// For returns the instances and the outputs in the form that a scorer reads.
func (r Reading) For(scorer experiments.Scorer) ([]corpus.Instance, []corpus.Sentence) {
	if s, ok := scorer.(experiments.TextScorer); !ok || !s.ReadsText() {
		return r.instances, r.tokens()
	}
	writer := readerOf(r.data).Convention
	instances, outputs := make([]corpus.Instance, len(r.instances)), make([]corpus.Sentence, len(r.written))
	for i, in := range r.instances {
		instances[i], outputs[i] = writer.WithText(in), corpus.Fields(writer.Text(in, r.written[i]))
	}
	return instances, outputs
}

var readers sync.Map // by the hash of the training pairs

func readerOf(data *corpus.Dataset) text.Reader {
	reader, _ := readers.LoadOrStore(data.TrainHash, sync.OnceValue(func() text.Reader { return text.For(data) }))
	return reader.(func() text.Reader)()
}
