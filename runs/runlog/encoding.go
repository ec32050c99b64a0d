package runlog

import (
	"bytes"
	"compress/gzip"
	"database/sql/driver"
	"encoding/json"
	"fmt"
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

// pack encodes one item a sentence as gzipped JSON, a tenth of the plain size.
func pack[T any](items []T) ([]byte, error) {
	var packed bytes.Buffer
	w, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	if err != nil {
		return nil, err
	}
	if err := json.NewEncoder(w).Encode(items); err != nil {
		return nil, err
	}
	err = w.Close()
	return packed.Bytes(), err
}

func unpack[T any](packed []byte) ([]T, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	var items []T
	err = json.NewDecoder(r).Decode(&items)
	return items, err
}
