package pretrained

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unsafe"

	"github.com/nlpodyssey/safetensors"

	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// weights copies a file's tensors into new layers. It keeps the first error, and then does nothing.
type weights struct {
	tensors map[string]safetensors.TensorView
	// flipped says that dense layers are stored out × in, as all but GPT-2's are.
	flipped bool
	err     error
}

func readWeights(path string, c Config) (*weights, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := safetensors.Deserialize(data)
	if err != nil {
		return nil, err
	}
	// A model that was saved with a head has a prefix, and the first BERTs have other names for gains and biases.
	prefix, oldNames := c.Type+".", strings.NewReplacer(".gamma", ".weight", ".beta", ".bias")
	w := &weights{tensors: map[string]safetensors.TensorView{}, flipped: c.Type != "gpt2"}
	if !w.flipped {
		prefix = "transformer."
	}
	for _, t := range file.Tensors() {
		w.tensors[oldNames.Replace(strings.TrimPrefix(t.Name, prefix))] = t.TensorView
	}
	return w, nil
}

// matrix returns a tensor of that size, or of as many columns if it has one row.
func (w *weights) matrix(name string, rows, cols int) (nn.Mat, bool) {
	t := w.tensors[name]
	fits := slices.Equal(t.Shape(), []uint64{uint64(rows), uint64(cols)}) || rows == 1 && slices.Equal(t.Shape(), []uint64{uint64(cols)})
	if w.err == nil && (!fits || t.DType() != safetensors.F32) {
		w.err = fmt.Errorf("it has no float32 tensor %s of shape [%d %d]", name, rows, cols)
	}
	if w.err != nil {
		return nn.Mat{}, false
	}
	return nn.Mat{Rows: rows, Cols: cols, Stride: cols, Data: unsafe.Slice((*float32)(unsafe.Pointer(&t.Data()[0])), rows*cols)}, true
}

func (w *weights) copy(to nn.Mat, name string) {
	if from, ok := w.matrix(name, to.Rows, to.Cols); ok {
		for i := range to.Rows {
			copy(to.Row(i), from.Row(i))
		}
	}
}

func (w *weights) norm(ps *nn.Params, ours, theirs string) {
	affine := ps.Named(ours).Value
	w.copy(affine.Slice(0, 1), theirs+".weight")
	w.copy(affine.Slice(1, 1), theirs+".bias")
}

// dense sets one of our layers to some of theirs, side by side.
func (w *weights) dense(ps *nn.Params, ours string, theirs ...string) {
	weight, bias := ps.Named(ours+".weight").Value, ps.Named(ours+".bias").Value
	width := weight.Cols / len(theirs)
	for i, name := range theirs {
		if w.copy(bias.Columns(i*width, width), name+".bias"); !w.flipped {
			w.copy(weight.Columns(i*width, width), name+".weight")
		} else if from, ok := w.matrix(name+".weight", width, weight.Rows); ok {
			kernel.Transpose(weight.Columns(i*width, width), from)
		}
	}
}

func (w *weights) embedding(ps *nn.Params, name string, ids, width int) *nn.Embedding {
	e := ps.Embedding(name, ids, width)
	w.copy(ps.Named(name).Value, name+".weight")
	return e
}

func (w *weights) block(ps *nn.Params, c Config, i int) nn.Block {
	name, at := fmt.Sprint("block.", i), strings.NewReplacer("*", fmt.Sprint(i)).Replace
	b := ps.Block(name, c.Shape)
	var attention []string
	for _, layer := range c.attention {
		attention = append(attention, at(layer))
	}
	w.dense(ps, name+".self.entry", attention...)
	w.dense(ps, name+".self.exit", at(c.attended))
	w.norm(ps, name+".self.norm", at(c.attentionNorm))
	w.dense(ps, name+".feed_forward.entry", at(c.widen))
	w.dense(ps, name+".feed_forward.exit", at(c.narrow))
	w.norm(ps, name+".feed_forward.norm", at(c.feedForwardNorm))
	return b
}
