package formal

import (
	"context"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/models/decode"
	"github.com/ctrltext/ctrltext/models/synonyms"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// Rewrite answers inputs by calling write for a few at a time. It cuts those with more
// than longest tokens into even pieces, and joins their outputs.
func Rewrite(ctx context.Context, inputs []corpus.Input, longest int, write func([]Example) ([]corpus.Sentence, error)) ([]corpus.Sentence, error) {
	const together = 128
	var pieces []Example
	var owners []int
	for i, in := range inputs {
		x := in.Reference
		n := (len(x) + longest - 1) / longest
		for k := range n {
			pieces, owners = append(pieces, Example{X: x[k*len(x)/n : (k+1)*len(x)/n], Level: in.Control}), append(owners, i)
		}
	}
	outputs := make([]corpus.Sentence, len(inputs))
	for chunk := range slices.Chunk(pieces, together) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		written, err := write(chunk)
		if err != nil {
			return nil, err
		}
		for _, y := range written {
			outputs[owners[0]], owners = append(outputs[owners[0]], y...), owners[1:]
		}
	}
	return outputs, nil
}

// Longest returns the number of tokens in the longest input.
func Longest(train []corpus.Instance) (n int) {
	for _, in := range train {
		n = max(n, len(in.Reference))
	}
	return n
}

// Likeliest returns the best word of each row of logits that is not banned there.
func Likeliest(e *kernel.Engine, logits nn.Mat, banned [][]int) []int {
	choices := make([]kernel.Choice, logits.Rows)
	e.Likeliest(slices.Collect(slices.Chunk(choices, 1)), 1, logits, banned)
	words := make([]int, len(choices))
	for row, choice := range choices {
		words[row] = choice.Class
	}
	return words
}

// A Writer decodes greedily: first whether to generate or to copy, and then which word.
type Writer struct {
	network *Network
	longest int
	batch   *batch
	// Logits are most of the work, so a graph of its own makes them for the few rows that generate.
	encoder, decoder, generator *nn.Graph
	generating                  nn.Tokens
	gated, logits               *nn.Node
}

// NewWriter returns a writer that always uses the network's latest weights, and reads
// at most longest tokens at once.
func (n *Network) NewWriter(longest int) *Writer {
	w := &Writer{network: n, longest: longest, batch: n.newBatch()}
	w.encoder, w.decoder, w.generator = nn.NewGraph(n.Engine), nn.NewGraph(n.Engine), nn.NewGraph(n.Engine)
	w.batch.inputs.Search = nn.NewSearch(n.Engine)
	d := n.decode(w.decoder, w.batch, n.encode(w.encoder, w.batch))
	w.gated, w.logits = d.gated, n.generator.Apply(w.generator, nn.Select(w.generator, d.states, &w.generating))
	return w
}

// Generate implements experiments.Generator.
func (w *Writer) Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	return Rewrite(ctx, inputs, w.longest, w.write)
}

func (w *Writer) write(examples []Example) ([]corpus.Sentence, error) {
	b := w.batch
	w.network.Engine.SetThreads(w.network.threads())
	b.setSources(examples)
	if err := w.encoder.Run(); err != nil {
		return nil, err
	}
	outputs := make([]corpus.Sentence, len(examples))
	_, err := b.vocabulary.Greedy(&b.inputs, len(examples), func(step int, live []int) ([]int, error) {
		words, err := w.choose(step, live)
		for row, word := range words {
			s := &b.each[live[row]]
			if word == decode.End || step > 2*len(s.tokens) {
				words[row] = decode.End
				continue
			}
			token := w.spell(s, step, word)
			s.write(step, token)
			outputs[live[row]] = append(outputs[live[row]], token)
		}
		return words, err
	})
	return outputs, err
}

func (w *Writer) choose(step int, live []int) ([]int, error) {
	b := w.batch
	b.resetSteps()
	for _, i := range live {
		b.addStep(&b.each[i], step)
	}
	if err := w.decoder.Run(); err != nil {
		return nil, err
	}
	words := make([]int, len(live))
	var banned [][]int
	w.generating.Reset()
	for row, i := range live {
		if s := &b.each[i]; !b.copies || w.gated.Value().Row(row)[0] > 0.5 && !b.mustCopy(s, step) {
			w.generating.Add(row)
			banned = append(banned, s.banned)
		} else {
			copied := w.gated.Value().Row(row)[1:][:len(s.ids)]
			words[row] = s.ids[max(slices.Index(copied, slices.Max(copied)), 0)]
		}
	}
	if banned == nil {
		return words, nil
	}
	if err := w.generator.Run(); err != nil {
		return nil, err
	}
	for k, word := range Likeliest(w.network.Engine, w.logits.Value(), banned) {
		words[w.generating.IDs[k]] = word
	}
	return words, nil
}

// spell gives a word the case that it has in the source, or else that of the word
// that it replaces.
func (w *Writer) spell(s *source, step, word int) string {
	if step < len(s.tokens) && s.ids[step] == word {
		return s.tokens[step]
	}
	if at := slices.Index(s.ids, word); at >= 0 {
		return s.tokens[at]
	}
	if step < len(s.tokens) {
		return synonyms.InCaseOf(s.tokens[step], w.batch.vocabulary.Token(word))
	}
	return w.batch.vocabulary.Token(word)
}
