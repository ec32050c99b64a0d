package pretrained_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/models/pretrained"
	"github.com/ctrltext/ctrltext/models/pretrained/pretrainedtest"
	"github.com/ctrltext/ctrltext/nn"
	"github.com/ctrltext/ctrltext/nn/kernel"
	"github.com/ctrltext/ctrltext/nn/nntest"
)

func tiny(t *testing.T) pretrained.Source {
	return pretrainedtest.BERT(t, "a", "cafe", "is", "'", "n", "##t", "##s", "[", "]", "sep", "北")
}

func load(t *testing.T, source pretrained.Source, tuned int) *pretrained.Model {
	files, err := source.Fetch(t.Context())
	check(t, err)
	m, err := files.Load(tuned)
	check(t, err)
	return m
}

func TestWordPieces(t *testing.T) {
	m := load(t, tiny(t), 0)
	same := func(text, plain string, n int) {
		t.Helper()
		if got, want := m.Encode(text).IDs, m.Encode(plain).IDs; !slices.Equal(got, want) || len(got) != n {
			t.Errorf("%q is %v, and %q is %v; want %d ids", text, got, plain, want, n)
		}
	}
	same("A\u200b CAFÉS\tis'nt北", "a cafes is ' nt 北", 10)
	same("[SEP]", "[ sep ]", 5)
	same(strings.Repeat("a ", 1e6), strings.Repeat("a ", 38), 40)
	if pair := m.EncodePair(strings.Repeat("a ", 99), "is is"); len(pair.IDs) != 40 || pair.First != 37 {
		t.Errorf("a long pair is cut to %v", pair)
	}
}

func TestAResultDoesNotDependOnItsBatchOrOnWhatIsFrozen(t *testing.T) {
	source := tiny(t)
	logits := func(tuned int, texts ...string) []float32 {
		m := load(t, source, tuned)
		pass, batch := m.NewPass(kernel.Quickest()), []pretrained.Encoding(nil)
		for _, text := range texts {
			batch = append(batch, m.EncodePair(text, "a cafe"))
		}
		node := pass.Logits()
		check(t, pass.Run(batch...))
		return node.Value().Row(len(texts) - 1)
	}
	alone := logits(0, "is a cafe")
	for tuned := range 4 {
		if among := logits(tuned, "a a a a a", "", "is a cafe"); !slices.Equal(among, alone) {
			t.Errorf("with %d layers tuned: %v among others, but %v alone", tuned, among, alone)
		}
	}
	if slices.Equal(alone, logits(0, "a cafe is")) {
		t.Error("the order of the words does not count")
	}
}

func TestGradientsReachTheTunedLayers(t *testing.T) {
	source, counts := tiny(t), []int(nil)
	for tuned := 1; tuned <= 3; tuned++ {
		m := load(t, source, tuned)
		pass, labels := m.NewPass(kernel.Portable()), &nn.Labels{Classes: []int{2, 0}, Weights: []float32{1, 0.5}}
		pass.Graph.Minimize(m.Tuned.Dense("head", 3, 3).Loss(pass.Graph, pass.Logits(), labels))
		check(t, pass.Feed(m.EncodePair("a cafe", "is"), m.Encode("is n't a cafes")))
		nntest.CheckGradients(t, pass.Graph, m.Tuned)
		counts = append(counts, m.Tuned.Count())
	}
	if counts[0] >= counts[1] || counts[1] >= counts[2] {
		t.Errorf("tuning more layers gives %v weights", counts)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	for _, c := range []struct{ file, old, instead, want string }{
		{"config.json", `"bert"`, `"t5"`, `config.json: its model_type is "t5"`},
		{"config.json", `"gelu"`, `"silu"`, `"silu" is not supported`},
		{"config.json", `"num_attention_heads": 2`, `"num_attention_heads": 3`, "config.json: its 3 heads"},
		{"config.json", `"num_hidden_layers": 2`, `"num_hidden_layers": 3`, "model.safetensors: it has no float32 tensor encoder.layer.2."},
		{"tokenizer.json", "BertPreTokenizer", "Metaspace", "tokenizer.json: it is neither"},
		{"tokenizer.json", `"[UNK]":0`, `"[UNK]":99`, "has the id 99"},
		{"model.safetensors", "{", "", "model.safetensors: "},
	} {
		dir := tiny(t).Name
		data, err := os.ReadFile(filepath.Join(dir, c.file))
		check(t, err)
		check(t, os.WriteFile(filepath.Join(dir, c.file), bytes.Replace(data, []byte(c.old), []byte(c.instead), 1), 0o600))
		if _, err := (pretrained.Files{Dir: dir}).Load(0); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s: %v", c.instead, c.old, err)
		}
	}
}

func TestTheHubIsAskedOnce(t *testing.T) {
	dir, asked := tiny(t).Name, new(atomic.Int32)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch asked.Add(1); {
		case !strings.Contains(r.URL.Path, "/lab/tiny/") || r.Header.Get("Authorization") != "Bearer secret":
			http.NotFound(w, r)
		case strings.HasPrefix(r.URL.Path, "/api/"):
			fmt.Fprint(w, `{"sha": "abc"}`)
		default:
			w.Header().Set("ETag", path.Base(r.URL.Path))
			http.ServeFile(w, r, filepath.Join(dir, path.Base(r.URL.Path)))
		}
	}))
	defer hub.Close()
	pretrainedtest.Offline(t)
	t.Setenv("HF_ENDPOINT", hub.URL)
	t.Setenv("HF_TOKEN", "secret")
	fails := func(source pretrained.Source, want string) {
		t.Helper()
		if _, err := source.Fetch(t.Context()); !errors.Is(err, download.ErrUnavailable) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%v gave %v, want %q", source, err, want)
		}
	}
	if fails(pretrained.Source{Name: "lab/tiny"}, "HF_HUB_OFFLINE"); asked.Load() > 0 {
		t.Error("the hub was asked offline")
	}
	t.Setenv("HF_HUB_OFFLINE", "0")
	fails(pretrained.Source{Name: "lab/other"}, "404")
	files, err := pretrained.Source{Name: "lab/tiny"}.Fetch(t.Context())
	if check(t, err); files.Dir != filepath.Join(os.Getenv("HF_HUB_CACHE"), "models--lab--tiny", "snapshots", "abc") {
		t.Errorf("it is in %s", files.Dir)
	}
	before := asked.Load()
	load(t, pretrained.Source{Name: "lab/tiny"}, 0)
	load(t, pretrained.Source{Name: "lab/tiny", Revision: "abc", Hash: files.Hash}, 0)
	fails(pretrained.Source{Name: "lab/tiny", Revision: "abc", Hash: "another"}, "damaged")
	t.Setenv(pretrained.FolderVariable, filepath.Dir(dir))
	if load(t, pretrained.Source{Name: filepath.Base(dir), Hash: files.Hash}, 0); asked.Load() != before {
		t.Error("the hub was asked for a model that is here")
	}
}
