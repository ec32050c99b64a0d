package formal

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"io"
	"os"

	"github.com/ctrltext/ctrltext/internal/whole"
)

func save[T any](path string, value T) error {
	return whole.Write(path, 0o666, func(w io.Writer) error { return gob.NewEncoder(w).Encode(value) })
}

func load[T any](path string) (value T, err error) {
	encoded, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&value); err != nil {
		return value, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}
