package pretrained

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Tokenizer turns text into a model's ids. Text that spells a special token, such as [SEP], stays text.
type Tokenizer struct {
	encode func(text string) []int
	// The special tokens stand before all, between the two texts of a pair, and after each.
	before, between, after []int
	limit                  int
}

// An Encoding is one sequence. Its First ids belong to its first text.
type Encoding struct {
	IDs   []int
	First int
}

type tokenizerFields struct {
	Normalizer *bertNormalizer
	Splitter   struct {
		Type        string
		PrefixSpace bool `json:"add_prefix_space"`
	} `json:"pre_tokenizer"`
	Model struct {
		Vocab  map[string]int
		Merges []merge
	}
}

// A merge is two pieces, which older files write with a space between them.
type merge string

func (m *merge) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(m))
	}
	var pieces []string
	err := json.Unmarshal(data, &pieces)
	*m = merge(strings.Join(pieces, " "))
	return err
}

func readTokenizer(dir string, c Config) (*Tokenizer, error) {
	f, err := readJSON[tokenizerFields](dir, tokenizerFile)
	if err != nil {
		return nil, err
	}
	t, vocab := &Tokenizer{limit: c.MaxTokens}, f.Model.Vocab
	for piece, id := range vocab {
		if id < 0 || id >= c.Words {
			return nil, fmt.Errorf("%q has the id %d, but the model has %d words", piece, id, c.Words)
		}
	}
	switch {
	case f.Splitter.Type == "BertPreTokenizer" && f.Normalizer != nil && f.Normalizer.Type == "BertNormalizer":
		t.before, t.after = []int{vocab["[CLS]"]}, []int{vocab["[SEP]"]}
		t.encode, err = wordPieces(f.Normalizer, vocab)
	case f.Splitter.Type == "ByteLevel" && f.Normalizer == nil && !f.Splitter.PrefixSpace:
		if c.Type != "gpt2" {
			t.before, t.between, t.after = []int{vocab["<s>"]}, []int{vocab["</s>"]}, []int{vocab["</s>"]}
		}
		t.encode, err = bytePairs(f.Model.Merges, vocab)
	default:
		err = errors.New("it is neither BERT's tokeniser nor GPT-2's")
	}
	return t, err
}

// pieces reads no more of a text than could fit, since merging a long word takes quadratic time.
func (t *Tokenizer) pieces(text string) []int {
	const bytesPerPiece = 32
	return t.encode(text[:min(len(text), bytesPerPiece*t.limit)])
}

// Encode cuts a text that is longer than the model can read.
func (t *Tokenizer) Encode(text string) Encoding {
	ids := t.pieces(text)
	ids = slices.Concat(t.before, ids[:min(len(ids), t.limit-len(t.before)-len(t.after))], t.after)
	return Encoding{ids, len(ids)}
}

// EncodePair cuts the longer text first.
func (t *Tokenizer) EncodePair(first, second string) Encoding {
	a, b := t.pieces(first), t.pieces(second)
	room := t.limit - len(t.before) - len(t.between) - 2*len(t.after)
	a = a[:min(len(a), max(room-len(b), room/2))]
	head := slices.Concat(t.before, a, t.after)
	return Encoding{slices.Concat(head, t.between, b[:min(len(b), room-len(a))], t.after), len(head)}
}
