package manipulation

import "github.com/ctrltext/ctrltext/nn"

// transformer has stacks of equal depth for both encoders and the decoder.
type transformer struct {
	width                        int
	references, records, decoder *nn.Transformer
}

func newTransformer(ps *nn.Params, n Network) *transformer {
	shape := nn.TransformerShape{Width: n.Width, Heads: n.Heads, Blocks: n.Blocks, Dropout: n.Dropout}
	return &transformer{
		width:      n.Width,
		references: ps.TransformerEncoder("references", shape),
		records:    ps.TransformerEncoder("records", shape),
		decoder:    ps.TransformerDecoder("decoder", shape),
	}
}

func (t *transformer) stateWidth() int         { return t.width }
func (t *transformer) memoryMaps() []*nn.Dense { return t.decoder.Memory() }

func (t *transformer) encodeReferences(g *nn.Graph, words *nn.Node, tokens *nn.Tokens) *nn.Node {
	return t.references.Encode(g, nn.WithPositions(g, words, tokens), tokens)
}

// encodeRecords adds no positions, since a record's tuples have no order.
func (t *transformer) encodeRecords(g *nn.Graph, tuples *nn.Node, tokens *nn.Tokens) *nn.Node {
	return t.records.Encode(g, tuples, tokens)
}

func (t *transformer) decode(g *nn.Graph, words *nn.Node, tokens *nn.Tokens, memories []nn.Memory) *nn.Node {
	return t.decoder.Decode(g, nn.WithPositions(g, words, tokens), tokens, memories)
}
