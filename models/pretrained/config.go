package pretrained

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ctrltext/ctrltext/models/train"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
)

// A family is an architecture, by the names that its files give its layers. Each * is a block's number.
type family struct {
	words, positions, segments, norm string
	// attention has the queries, keys and values, apart or together.
	attention                                               []string
	attended, attentionNorm, widen, narrow, feedForwardNorm string
	// hidden and labels are the layers of a classifier of sequences.
	hidden, labels string
}

func bertLike(hidden, labels string) family {
	const in = "encoder.layer.*."
	return family{
		"embeddings.word_embeddings", "embeddings.position_embeddings", "embeddings.token_type_embeddings", "embeddings.LayerNorm",
		[]string{in + "attention.self.query", in + "attention.self.key", in + "attention.self.value"},
		in + "attention.output.dense", in + "attention.output.LayerNorm", in + "intermediate.dense", in + "output.dense", in + "output.LayerNorm",
		hidden, labels,
	}
}

var families = map[string]family{
	"bert":    bertLike("pooler.dense", "classifier"),
	"roberta": bertLike("classifier.dense", "classifier.out_proj"),
	"distilbert": {
		"embeddings.word_embeddings", "embeddings.position_embeddings", "", "embeddings.LayerNorm",
		[]string{"transformer.layer.*.attention.q_lin", "transformer.layer.*.attention.k_lin", "transformer.layer.*.attention.v_lin"},
		"transformer.layer.*.attention.out_lin", "transformer.layer.*.sa_layer_norm",
		"transformer.layer.*.ffn.lin1", "transformer.layer.*.ffn.lin2", "transformer.layer.*.output_layer_norm",
		"pre_classifier", "classifier",
	},
	"gpt2": {
		"wte", "wpe", "", "ln_f", []string{"h.*.attn.c_attn"},
		"h.*.attn.c_proj", "h.*.ln_1", "h.*.mlp.c_fc", "h.*.mlp.c_proj", "h.*.ln_2", "", "",
	},
}

// A Config is what config.json says of a model.
type Config struct {
	Type  string // bert, distilbert, roberta or gpt2
	Shape nn.TransformerShape
	Words int
	// MaxTokens is the longest sequence that it can read.
	MaxTokens int
	// Labels names the classes of a classifier of sequences, and is empty for any other model.
	Labels []string

	family
	segmentCount, firstPosition int
}

// configFields has each family's names for the same sizes.
type configFields struct {
	Type          string   `json:"model_type"`
	Architectures []string `json:"architectures"`
	Words         int      `json:"vocab_size"`
	Segments      int      `json:"type_vocab_size"`
	Padding       int      `json:"pad_token_id"`
	PositionKind  string   `json:"position_embedding_type"`

	Labels map[int]string `json:"id2label"`

	Width       int     `json:"hidden_size"`
	Heads       int     `json:"num_attention_heads"`
	Blocks      int     `json:"num_hidden_layers"`
	FeedForward int     `json:"intermediate_size"`
	Positions   int     `json:"max_position_embeddings"`
	Epsilon     float32 `json:"layer_norm_eps"`
	Activation  string  `json:"hidden_act"`

	DistilWidth       int    `json:"dim"`
	DistilHeads       int    `json:"n_heads"`
	DistilBlocks      int    `json:"n_layers"`
	DistilFeedForward int    `json:"hidden_dim"`
	DistilActivation  string `json:"activation"`

	GPTWidth       int     `json:"n_embd"`
	GPTHeads       int     `json:"n_head"`
	GPTBlocks      int     `json:"n_layer"`
	GPTFeedForward int     `json:"n_inner"`
	GPTPositions   int     `json:"n_positions"`
	GPTEpsilon     float32 `json:"layer_norm_epsilon"`
	GPTActivation  string  `json:"activation_function"`
}

var activations = map[string]*kernel.GELU{"gelu": &kernel.ExactGELU, "gelu_new": &kernel.TanhGELU, "gelu_pytorch_tanh": &kernel.TanhGELU, "relu": nil}

func readJSON[T any](dir, name string) (fields T, _ error) {
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return fields, err
	}
	return fields, json.Unmarshal(data, &fields)
}

func readConfig(dir string) (Config, error) {
	f, err := readJSON[configFields](dir, configFile)
	if err != nil {
		return Config{}, err
	}
	activation, isGPT := cmp.Or(f.Activation, f.DistilActivation, f.GPTActivation), f.Type == "gpt2"
	c := Config{Type: f.Type, Words: f.Words, family: families[f.Type], segmentCount: f.Segments, Shape: nn.TransformerShape{
		Width: cmp.Or(f.Width, f.DistilWidth, f.GPTWidth), Heads: cmp.Or(f.Heads, f.DistilHeads, f.GPTHeads),
		Blocks: cmp.Or(f.Blocks, f.DistilBlocks, f.GPTBlocks), FeedForward: cmp.Or(f.FeedForward, f.DistilFeedForward, f.GPTFeedForward),
		Dropout: 0.1, GELU: activations[activation], Epsilon: cmp.Or(f.Epsilon, f.GPTEpsilon, 1e-12), NormAfter: !isGPT, Causal: isGPT,
	}}
	if f.Type == "roberta" {
		c.firstPosition = f.Padding + 1
	}
	c.MaxTokens = cmp.Or(f.GPTPositions, f.Positions) - c.firstPosition
	if !isGPT && len(f.Architectures) > 0 && strings.HasSuffix(f.Architectures[0], "ForSequenceClassification") {
		for i := range cmp.Or(len(f.Labels), 2) {
			c.Labels = append(c.Labels, f.Labels[i])
		}
	}
	switch _, known := activations[activation]; {
	case c.words == "":
		return c, fmt.Errorf("its model_type is %q, which is none of bert, distilbert, roberta and gpt2", f.Type)
	case c.Shape.Width%max(c.Shape.Heads, 1) != 0:
		return c, fmt.Errorf("its %d heads cannot share a width of %d", c.Shape.Heads, c.Shape.Width)
	case !known:
		return c, fmt.Errorf("its activation %q is not supported", activation)
	case cmp.Or(f.PositionKind, "absolute") != "absolute":
		return c, fmt.Errorf("its %s positions are not supported", f.PositionKind)
	}
	s := c.Shape
	return c, errors.Join(train.Within("the width", s.Width, 1, 2048), train.Within("the number of heads", s.Heads, 1, s.Width),
		train.Within("the number of blocks", s.Blocks, 1, 48), train.Within("the feed-forward width", s.FeedForward, 0, 8192),
		train.Within("the number of words", c.Words, 1, 1<<19), train.Within("the number of positions", c.MaxTokens, 8, 1<<14))
}
