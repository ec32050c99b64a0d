// Package pretrained runs and fine-tunes published Transformers on the layers of package nn:
// BERT, DistilBERT, RoBERTa and GPT-2, as Hugging Face's transformers saves them.
//
//	files, err := pretrained.Source{Name: "distilbert/distilgpt2"}.Fetch(ctx)
//	model, err := files.Load(0)
//	pass := model.NewPass(kernel.Quickest())
//	states := pass.States()
//	err = pass.Run(model.Encode("Any text."))
package pretrained

import (
	"fmt"
	"path/filepath"

	"github.com/ctrltext/ctrltext/nn"
)

// A Model is a tokeniser and a network. Its weights serve one engine, and one goroutine at a time.
type Model struct {
	Config
	*Tokenizer
	// Tuned has the weights that training may change. Add the layers of a new head to it.
	Tuned *nn.Params
	fixed *nn.Params

	// frozen counts the lower layers that it may not. The embeddings are the first, and each block is one.
	frozen                           int
	wordIDs, positionIDs, segmentIDs *nn.Embedding
	norm                             nn.Norm
	blocks                           []nn.Block
	pool, classify                   *nn.Dense
}

// Load reads a model whose top layers can be fine-tuned. More of them than it has blocks include the embeddings.
func (f Files) Load(tuned int) (m *Model, err error) {
	m = &Model{Tuned: nn.NewParams(1), fixed: nn.Frozen()}
	name := configFile
	if m.Config, err = readConfig(f.Dir); err == nil {
		name = tokenizerFile
		m.Tokenizer, err = readTokenizer(f.Dir, m.Config)
	}
	if err == nil {
		name, m.frozen = weightsFile, max(m.Shape.Blocks+1-tuned, 0)
		err = m.readLayers(filepath.Join(f.Dir, name))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(f.Dir, name), err)
	}
	return m, nil
}

// byLayer chooses between two things by whether a layer is frozen.
func byLayer[T any](m *Model, layer int, frozen, tuned T) T {
	if layer < m.frozen {
		return frozen
	}
	return tuned
}

func (m *Model) readLayers(path string) error {
	w, err := readWeights(path, m.Config)
	if err != nil {
		return err
	}
	frozen, width := m.fixed, m.Shape.Width
	ps, top := byLayer(m, 0, frozen, m.Tuned), byLayer(m, m.Shape.Blocks, frozen, m.Tuned)
	m.wordIDs, m.positionIDs = w.embedding(ps, m.words, m.Words, width), w.embedding(ps, m.positions, m.firstPosition+m.MaxTokens, width)
	if m.segments != "" {
		m.segmentIDs = w.embedding(ps, m.segments, max(m.segmentCount, 1), width)
	}
	if !m.Shape.NormAfter {
		ps = top
	}
	m.norm = ps.NormFor("norm", m.Shape)
	w.norm(ps, "norm", m.family.norm)
	for i := 0; i < m.Shape.Blocks && w.err == nil; i++ {
		m.blocks = append(m.blocks, w.block(byLayer(m, i+1, frozen, m.Tuned), m.Config, i))
	}
	if m.Labels != nil {
		m.pool, m.classify = top.Dense("pool", width, width), top.Dense("classify", width, len(m.Labels))
		w.dense(top, "pool", m.hidden)
		w.dense(top, "classify", m.labels)
	}
	return w.err
}

// Vocabulary returns GPT-2's output layer, which maps a state to the logits of the next token.
// Training through it needs the embeddings to be tuned.
func (m *Model) Vocabulary() *nn.Dense { return m.wordIDs.Output() }
