package runlog

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"database/sql/driver"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// A jsonColumn reads and writes a value as JSON text.
type jsonColumn[T any] struct{ value *T }

func asJSON[T any](value *T) jsonColumn[T] { return jsonColumn[T]{value} }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(c.value)
	return string(text), err
}

func (c jsonColumn[T]) Scan(source any) error {
	text, ok := source.(string)
	if !ok {
		return fmt.Errorf("expected JSON text, got %T", source)
	}
	// A fresh value keeps one row from writing into the slices of the last.
	var value T
	err := json.Unmarshal([]byte(text), &value)
	*c.value = value
	return err
}

// A floatColumn reads and writes numbers as little-endian float32s, which is
// precise enough for spreads and rankings, and far quicker to read than JSON.
type floatColumn struct{ values *[]float64 }

func asFloats(values *[]float64) floatColumn { return floatColumn{values} }

func (c floatColumn) Value() (driver.Value, error) {
	blob := make([]byte, 0, 4*len(*c.values))
	for _, v := range *c.values {
		blob = binary.LittleEndian.AppendUint32(blob, math.Float32bits(float32(v)))
	}
	return blob, nil
}

func (c floatColumn) Scan(source any) error {
	blob, ok := source.([]byte)
	if !ok {
		return fmt.Errorf("expected a blob, got %T", source)
	}
	*c.values = make([]float64, len(blob)/4)
	for i := range *c.values {
		(*c.values)[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(blob[4*i:])))
	}
	return nil
}

// A compressor takes longer to make than a small score takes to pack.
var compressors = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed)
	return w
}}

// pack encodes one item a line as gzipped JSON, a tenth of the plain size. That cannot fail
// for text and finite numbers.
func pack[T []float64 | []experiments.Finding | corpus.Sentence](items []T) []byte {
	var packed bytes.Buffer
	w := compressors.Get().(*gzip.Writer)
	defer compressors.Put(w)
	w.Reset(&packed)
	encoder := json.NewEncoder(w)
	for _, item := range items {
		_ = encoder.Encode(item)
	}
	_ = w.Close()
	return packed.Bytes()
}

// unpack decodes the items at some ascending positions, or all if positions is nil.
func unpack[T any](packed []byte, positions []int) ([]T, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	var items []T
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, math.MaxInt)
	for i := 0; lines.Scan(); i++ {
		if _, wanted := slices.BinarySearch(positions, i); !wanted && positions != nil {
			continue
		}
		var item T
		if err := json.Unmarshal(lines.Bytes(), &item); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, lines.Err()
}
