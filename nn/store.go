package nn

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"unsafe"

	"github.com/nlpodyssey/safetensors"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

// A Tensor is a named matrix to save or load.
type Tensor struct {
	Name   string
	Value  Mat
	param  *Param         // to tell of a load
	engine *kernel.Engine // nil for the host
}

func (ps *Params) tensor(name string, value Mat) Tensor {
	return Tensor{Name: name, Value: value, engine: ps.engine}
}

// Tensors returns the weights.
func (ps *Params) Tensors() (all []Tensor) {
	for _, p := range ps.List {
		all = append(all, Tensor{p.Name, p.Value, p, ps.engine})
	}
	return all
}

// A Scalar is a number that is saved along with tensors.
type Scalar [1]float32

// Tensor returns a view of s.
func (s *Scalar) Tensor(name string) Tensor {
	return Tensor{Name: name, Value: Mat{Rows: 1, Cols: 1, Stride: 1, Data: s[:]}}
}

// Bytes returns the tensor's elements, which are little-endian on every supported processor.
func (t Tensor) Bytes() []byte {
	if t.engine != nil {
		return bytesOf(t.engine.Fetch(t.Value))
	}
	return bytesOf(t.Value)
}

func (t Tensor) set(data []byte) {
	if t.engine != nil {
		host := kernel.NewMat(t.Value.Rows, t.Value.Cols)
		copy(bytesOf(host), data)
		t.engine.Upload(t.Value, host)
	} else {
		copy(bytesOf(t.Value), data)
	}
	if t.param != nil {
		t.param.Changed()
	}
}

func bytesOf(m Mat) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(m.Data))), 4*len(m.Data))
}

func (t Tensor) shape() []uint64 { return []uint64{uint64(t.Value.Rows), uint64(t.Value.Cols)} }

// ErrDamaged means that a file is not as [Write] left it.
var ErrDamaged = errors.New("the file is damaged")

func checksumKey(t Tensor) string { return "crc32:" + t.Name }

func checksum(data []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data)) }

// Write writes tensors in the safetensors format, with their checksums as its metadata.
func Write(w io.Writer, tensors []Tensor) (err error) {
	views, sums := map[string]safetensors.TensorView{}, map[string]string{}
	for _, t := range tensors {
		data := t.Bytes()
		sums[checksumKey(t)] = checksum(data)
		if views[t.Name], err = safetensors.NewTensorView(safetensors.F32, t.shape(), data); err != nil {
			return err
		}
	}
	return safetensors.SerializeToWriter(views, sums, w)
}

// isDamaged goes by the checksum. The first release wrote none, but no matrix of weights holds a page of zeros.
func (t Tensor) isDamaged(data []byte, sum string) bool {
	if sum != "" {
		return sum != checksum(data)
	}
	return t.param != nil && t.Value.Rows > 1 && bytes.Contains(data, make([]byte, 4096))
}

// Load fills tensors from a safetensors file, which may hold others too.
func Load(path string, tensors []Tensor) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	_, header, headerErr := safetensors.ReadMetadata(data)
	file, err := safetensors.Deserialize(data)
	if err = cmp.Or(headerErr, err); err != nil {
		return fmt.Errorf("%s: %w: %w", path, ErrDamaged, err)
	}
	for _, t := range tensors {
		view, ok := file.Tensor(t.Name)
		if t.isDamaged(view.Data(), header.Metadata()[checksumKey(t)]) {
			return fmt.Errorf("%s: %w", path, ErrDamaged)
		}
		if !ok || view.DType() != safetensors.F32 || !slices.Equal(view.Shape(), t.shape()) {
			return fmt.Errorf("%s: no float32 tensor %s of shape %v", path, t.Name, t.shape())
		}
		t.set(view.Data())
	}
	return nil
}
