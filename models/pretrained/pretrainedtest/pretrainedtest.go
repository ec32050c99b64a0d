// Package pretrainedtest makes tiny models for tests, which need no download.
package pretrainedtest

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"github.com/ctrltext/ctrltext/models/pretrained"
)

// Offline hides the user's models, and the hub, from a test.
func Offline(t testing.TB) {
	t.Setenv("HF_HUB_OFFLINE", "1")
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv(pretrained.FolderVariable, "")
}

// The sizes differ, so that swapped axes fail.
const width, feedForward, positions = 16, 24, 40

// BERT saves a classifier of two blocks with random weights. It knows some words, and has the labels of inference.
func BERT(t testing.TB, words ...string) pretrained.Source {
	vocab := map[string]int{}
	for id, word := range slices.Concat([]string{"[UNK]", "[CLS]", "[SEP]"}, slices.Compact(slices.Sorted(slices.Values(words)))) {
		vocab[word] = id
	}
	pieces, err := json.Marshal(vocab)
	weights, views, rng := bytes.Buffer{}, map[string]safetensors.TensorView{}, rand.New(rand.NewPCG(1, 1))
	add := func(name string, mean float64, shape ...uint64) {
		var data []byte
		for range append(shape, 1)[0] * append(shape, 1)[1] {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(mean+rng.NormFloat64()/8)))
		}
		view, failure := safetensors.NewTensorView(safetensors.F32, shape, data)
		views[name], err = view, errors.Join(err, failure)
	}
	dense := func(name string, in, out uint64) { add(name+".weight", 0, out, in); add(name+".bias", 0, out) }
	norm := func(name string) { add(name+".LayerNorm.gamma", 1, width); add(name+".LayerNorm.beta", 0, width) }
	add("bert.embeddings.word_embeddings.weight", 0, uint64(len(vocab)), width)
	add("bert.embeddings.position_embeddings.weight", 0, positions, width)
	add("bert.embeddings.token_type_embeddings.weight", 0, 2, width)
	norm("bert.embeddings")
	for _, block := range []string{"bert.encoder.layer.0.", "bert.encoder.layer.1."} {
		for _, layer := range []string{"self.query", "self.key", "self.value", "output.dense"} {
			dense(block+"attention."+layer, width, width)
		}
		dense(block+"intermediate.dense", width, feedForward)
		dense(block+"output.dense", feedForward, width)
		norm(block + "attention.output")
		norm(block + "output")
	}
	dense("bert.pooler.dense", width, width)
	dense("classifier", width, 3)
	err = errors.Join(err, safetensors.SerializeToWriter(views, nil, &weights))

	dir := t.TempDir()
	for name, content := range map[string]string{
		"model.safetensors": weights.String(),
		"tokenizer.json": fmt.Sprintf(`{"normalizer": {"type": "BertNormalizer", "lowercase": true}, "pre_tokenizer": {"type": "BertPreTokenizer"},
			"model": {"vocab": %s}}`, pieces),
		"config.json": fmt.Sprintf(`{"model_type": "bert", "architectures": ["BertForSequenceClassification"], "hidden_act": "gelu",
			"id2label": {"0": "contradiction", "1": "entailment", "2": "neutral"}, "num_hidden_layers": 2, "num_attention_heads": 2, "type_vocab_size": 2,
			"vocab_size": %d, "hidden_size": %d, "intermediate_size": %d, "max_position_embeddings": %d}`, len(vocab), width, feedForward, positions),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	if err != nil {
		t.Fatal(err)
	}
	return pretrained.Source{Name: dir}
}
