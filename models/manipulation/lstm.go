package manipulation

import "github.com/ctrltext/ctrltext/nn"

// lstm has one-layer bidirectional encoders and a decoder with Luong attention.
type lstm struct {
	Network
	references, records nn.BiLSTM
	decoder             *nn.LuongDecoder
}

func newLSTM(ps *nn.Params, n Network) *lstm {
	l := &lstm{Network: n, records: ps.BiLSTM("records", n.Width, n.Width)}
	if !n.IgnoreReference {
		l.references = ps.BiLSTM("references", n.Width, n.Width)
	}
	l.decoder = ps.LuongDecoder("decoder", n.Width, l.stateWidth())
	return l
}

func (l *lstm) stateWidth() int         { return 2 * l.Width }
func (l *lstm) memoryMaps() []*nn.Dense { return []*nn.Dense{l.decoder.Memory} }

func (l *lstm) encodeReferences(g *nn.Graph, words *nn.Node, tokens *nn.Tokens) *nn.Node {
	return l.references.Apply(g, words, tokens)
}

func (l *lstm) encodeRecords(g *nn.Graph, tuples *nn.Node, tokens *nn.Tokens) *nn.Node {
	return l.records.Apply(g, tuples, tokens)
}

func (l *lstm) decode(g *nn.Graph, words *nn.Node, tokens *nn.Tokens, memories []nn.Memory) *nn.Node {
	return l.decoder.Apply(g, nn.Dropout(g, words, l.Dropout), memories[0].KeysAndValues, tokens, memories[0].Rows)
}
