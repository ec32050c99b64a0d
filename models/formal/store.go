package formal

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// save writes a file that appears whole or not at all.
func save[T any](path string, value T) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
		return err
	}
	return renameio.WriteFile(path, encoded.Bytes(), 0o644, renameio.WithTempDir(filepath.Dir(path)))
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
