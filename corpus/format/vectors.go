package format

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

const maxVectorBytes = 2<<30 - 1

// ReadVectors reads GloVe's text format: on each line a word, then its numbers. It
// skips the line of two counts that word2vec puts first. Words go into lower case,
// and the first spelling wins.
func ReadVectors(path string) (*corpus.WordVectors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > maxVectorBytes {
		return nil, fmt.Errorf("%s is over the limit of 2 GiB; keep its first lines, which hold the commonest words", path)
	}
	hash, words, width := sha256.New(), map[string][]float32{}, 0
	err = eachLine(io.TeeReader(file, hash), path, maxVectorBytes, func(line string) error {
		fields := corpus.Fields(line)
		if len(fields) == 0 || width == 0 && len(fields) == 2 && corpus.IsNumber(fields[0]) && corpus.IsNumber(fields[1]) {
			return nil
		}
		vector, err := parseVector(fields[1:])
		if err != nil {
			return err
		}
		if width != 0 && len(vector) != width {
			return fmt.Errorf("%d numbers, but the lines before have %d", len(vector), width)
		}
		width = len(vector)
		if word := strings.ToLower(fields[0]); words[word] == nil {
			words[strings.Clone(word)] = vector // A clone lets the line be collected.
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(words) == 0 {
		return nil, fmt.Errorf("%s has no vectors", path)
	}
	return &corpus.WordVectors{Hash: hex.EncodeToString(hash.Sum(nil)), Words: words}, nil
}

func parseVector(fields []string) ([]float32, error) {
	if len(fields) == 0 {
		return nil, errors.New("expected a word and its numbers, with spaces between")
	}
	vector := make([]float32, len(fields))
	for i, field := range fields {
		x, err := strconv.ParseFloat(field, 32)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, fmt.Errorf("%.40q is not a number; expected a word and its numbers, with spaces between", field)
		}
		vector[i] = float32(x)
	}
	return vector, nil
}
