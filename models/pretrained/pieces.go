package pretrained

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pkoukk/tiktoken-go"
	"github.com/sugarme/tokenizer/model/wordpiece"
	"github.com/sugarme/tokenizer/normalizer"
	"github.com/sugarme/tokenizer/util"
	"golang.org/x/text/unicode/norm"
)

type bertNormalizer struct {
	Type         string
	Lowercase    bool
	StripAccents *bool `json:"strip_accents"`
}

func (n *bertNormalizer) split(text string) []string {
	strip := n.Lowercase
	if n.StripAccents != nil {
		strip = *n.StripAccents
	}
	if strip {
		text = norm.NFD.String(text)
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			b.WriteByte(' ')
		case r == utf8.RuneError, unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co), strip && unicode.Is(unicode.Mn, r):
		case unicode.IsPunct(r), r < utf8.RuneSelf && unicode.IsSymbol(r), normalizer.IsChinese(r):
			b.WriteString(" " + string(r) + " ")
		case n.Lowercase:
			b.WriteRune(unicode.ToLower(r))
		default:
			b.WriteRune(r)
		}
	}
	return strings.Fields(b.String())
}

// wordPieces is BERT's tokeniser. The library finds the pieces of a word, but not the words, since it keeps accents that BERT drops.
func wordPieces(n *bertNormalizer, vocab map[string]int) (func(string) []int, error) {
	pieces, err := wordpiece.New(vocab, util.NewParams(nil))
	if _, ok := vocab["[UNK]"]; !ok {
		err = errors.New("it has no [UNK]")
	}
	return func(text string) (ids []int) {
		for _, word := range n.split(text) {
			tokens, _ := pieces.Tokenize(word) // It fails only without [UNK].
			for _, token := range tokens {
				ids = append(ids, token.Id)
			}
		}
		return ids
	}, err
}

const gptWord = `'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`

// bytePairs is GPT-2's tokeniser, and RoBERTa's. The library knows a piece by the rank of its merge.
func bytePairs(merges []merge, vocab map[string]int) (func(string) []int, error) {
	// The file writes each byte as a printable character: itself, or the next one from 256 on.
	var pieces []string
	bytes, spare := map[rune]byte{}, rune(256)
	for b := range rune(256) {
		r := b
		if b == ' ' || !unicode.IsPrint(b) {
			r, spare = spare, spare+1
		}
		bytes[r], pieces = byte(b), append(pieces, string(r))
	}
	for _, m := range merges {
		pieces = append(pieces, strings.Replace(string(m), " ", "", 1))
	}
	ranks := make(map[string]int, len(pieces))
	for rank, piece := range pieces {
		var raw []byte
		for _, r := range piece {
			raw = append(raw, bytes[r])
		}
		ranks[string(raw)] = rank
	}
	core, err := tiktoken.NewCoreBPE(ranks, nil, gptWord)
	encoder := tiktoken.NewTiktoken(core, nil, nil)
	return func(text string) []int {
		ids := encoder.EncodeOrdinary(text)
		for i, rank := range ids {
			ids[i] = vocab[pieces[rank]]
		}
		return ids
	}, err
}
