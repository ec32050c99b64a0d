package rater

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/ctrltext/ctrltext/corpus"
)

// A memory keeps a judge's ratings in the user's cache, as a file that only grows. A cache that
// cannot be read or written costs time, and nothing else.
type memory struct {
	name    string
	mu      sync.Mutex
	ratings map[key]float32
}

type key [12]byte

func keyOf(q Question) key {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q%v", q.Output, q.Source, q.Excuse))
	return key(sum[:])
}

// A line has a key, the bits of a rating, and a checksum that tells a torn one.
func lineOf(k key, rating float32) []byte {
	record := binary.LittleEndian.AppendUint32(k[:], math.Float32bits(rating))
	return hex.AppendEncode([]byte{'\n'}, binary.LittleEndian.AppendUint32(record, crc32.ChecksumIEEE(record)))
}

func (m *memory) path() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "ctrltext", "ratings", corpus.HashOf(m.name)[:20])
}

func (m *memory) load() {
	m.ratings = map[key]float32{}
	data, _ := os.ReadFile(m.path())
	for line := range bytes.FieldsSeq(data) {
		if record, _ := hex.AppendDecode(nil, line); len(record) >= len(key{})+4 {
			k, rating := key(record), math.Float32frombits(binary.LittleEndian.Uint32(record[len(key{}):]))
			if bytes.Equal(lineOf(k, rating)[1:], line) {
				m.ratings[k] = rating
			}
		}
	}
}

// lacks returns the questions that have no rating, each once.
func (m *memory) lacks(questions []Question) []Question {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ratings == nil {
		m.load()
	}
	seen := map[Question]bool{}
	return slices.DeleteFunc(slices.Clone(questions), func(q Question) bool {
		_, known := m.ratings[keyOf(q)]
		known, seen[q] = known || seen[q], true
		return known
	})
}

func (m *memory) recall(questions []Question) []float64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	ratings := make([]float64, len(questions))
	for i, q := range questions {
		ratings[i] = float64(m.ratings[keyOf(q)])
	}
	return ratings
}

func (m *memory) add(questions []Question, ratings []float32) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var lines []byte
	for i, q := range questions {
		k := keyOf(q)
		m.ratings[k], lines = ratings[i], append(lines, lineOf(k, ratings[i])...)
	}
	_ = os.MkdirAll(filepath.Dir(m.path()), 0o777)
	if file, err := os.OpenFile(m.path(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666); err == nil {
		_, _ = file.Write(lines)
		_ = file.Close()
	}
}
