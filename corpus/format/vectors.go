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
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/ctrltext/ctrltext/corpus"
)

const maxVectorBytes = 2 << 30

// errEnough ends the reading of a large file, whose first lines hold the commonest words.
var errEnough = errors.New("enough vectors")

// ReadVectors reads GloVe's text format: on each line a word, then its numbers. It
// skips the line of two counts that word2vec puts first. Words go into lower case,
// and the first spelling wins. It reads no more than [MaxLines] and 2 GiB.
func ReadVectors(path string) (*corpus.WordVectors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	hash, words, width := sha256.New(), map[string][]float32{}, 0
	add := func(line string) error {
		// GloVe's own words hold other white space, such as U+00A0 and U+0085.
		fields := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' })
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
		// No token holds white space.
		if word := strings.ToLower(norm.NFC.String(fields[0])); words[word] == nil && !strings.ContainsFunc(word, unicode.IsSpace) {
			words[strings.Clone(word)] = vector // A clone lets the line be collected.
		}
		return nil
	}
	var lines, size int64
	err = eachLine(io.TeeReader(file, hash), path, math.MaxInt, func(line string) error {
		lines, size = lines+1, size+int64(len(line))
		if err := add(line); err != nil || lines < MaxLines && size < maxVectorBytes {
			return err
		}
		return errEnough
	})
	if errors.Is(err, errEnough) {
		_, err = io.Copy(hash, file)
	}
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
