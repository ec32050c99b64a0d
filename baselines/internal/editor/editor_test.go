package editor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
)

func small(style float64) *settings {
	return &settings{Style: style, Caution: 3, MaxDoubt: 5.5, Hypotheses: 2, training: training{Hidden: 48, Steps: 400}}
}

func newEnv(t testing.TB, train []corpus.Instance, threads int) *experiments.Env {
	return &experiments.Env{
		Resources: experiments.Resources{Dir: t.TempDir(), Threads: func() int { return threads }, Progress: func(float64) {}},
		Train:     train, Seed: 1, Precision: experiments.Float32, Plot: func(string, int, float64) {},
	}
}

// staged returns the environment of a run whose stage is built.
func staged(t *testing.T, s *settings, train []corpus.Instance) *experiments.Env {
	t.Helper()
	stage, run := newEnv(t, train, 1), newEnv(t, train, 1)
	if err := s.Stage().Build(t.Context(), stage); err != nil {
		t.Fatal(err)
	}
	run.StageDir = stage.Dir
	return run
}

func fit(t *testing.T, s *settings, env *experiments.Env) experiments.Generator {
	t.Helper()
	g, err := s.Fit(t.Context(), env)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func generate(t *testing.T, g experiments.Generator, inputs ...corpus.Input) []corpus.Sentence {
	t.Helper()
	outputs, err := g.Generate(t.Context(), inputs)
	if err != nil || len(outputs) != len(inputs) {
		t.Fatalf("got %d outputs for %d inputs, and error %v", len(outputs), len(inputs), err)
	}
	return outputs
}

func inputsOf(instances []corpus.Instance) (inputs []corpus.Input) {
	for _, in := range instances {
		inputs = append(inputs, corpus.Input{Record: in.Record, Reference: in.Reference})
	}
	return inputs
}

func count(s corpus.Sentence, word string) int {
	return len(s) - len(slices.DeleteFunc(slices.Clone(s), func(w string) bool { return w == word }))
}

// checkPlaced wants each value at least once for each of its tuples, and numbers no more.
func checkPlaced(t *testing.T, x corpus.Record, output corpus.Sentence) {
	t.Helper()
	var values corpus.Sentence
	for i, tuple := range x {
		if !slices.Contains(x[:i], tuple) {
			values = append(values, tuple.Value)
		}
	}
	for _, value := range values {
		if got, want := count(output, value), count(values, value); got < want || got > want && corpus.IsNumber(value) {
			t.Errorf("%q has %s %d times, want %d", output, value, got, want)
		}
	}
}

func TestEditsGeneratedData(t *testing.T) {
	for _, name := range []string{"sample-basketball", "sample-restaurant"} {
		t.Run(name, func(t *testing.T) {
			data := corpustest.Load(t, name)
			env, dev := staged(t, small(1), data.Train), data.Dev[:80]
			g := fit(t, small(1), env)
			outputs := generate(t, g, inputsOf(dev)...)

			t.Run("states x and no name of x′", func(t *testing.T) {
				for i, in := range dev {
					checkPlaced(t, in.Record, outputs[i])
					for _, old := range in.ReferenceRecord {
						if isName(old) && tupleOf(in.Record, old.Value) == none && slices.Contains(outputs[i], old.Value) {
							t.Errorf("%q keeps %s", outputs[i], old.Value)
						}
					}
				}
			})
			t.Run("style keeps more of the reference", func(t *testing.T) {
				overlap := func(style float64) float64 {
					score := metricstest.Prepare(t, metricstest.Named("input_bleu"), data)
					return score(dev, generate(t, fit(t, small(style), env), inputsOf(dev)...))
				}
				if low, high := overlap(0), overlap(8); high < low+5 {
					t.Errorf("BLEU is %.1f at style 0 and %.1f at style 8", low, high)
				}
			})
			t.Run("loads without its stage", func(t *testing.T) {
				later := newEnv(t, data.Train, 3)
				later.Dir = env.Dir
				loaded, err := small(1).Load(t.Context(), later)
				if err != nil {
					t.Fatal(err)
				}
				// Other neighbours in a batch, and other threads, must change nothing.
				if got := generate(t, loaded, inputsOf(dev[7:])...); !reflect.DeepEqual(got, outputs[7:]) {
					t.Error("the loaded editor writes other sentences")
				}
			})
			t.Run("stops when cancelled", func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				cancel()
				if _, err := g.Generate(ctx, inputsOf(dev)); !errors.Is(err, context.Canceled) {
					t.Errorf("got %v", err)
				}
			})
			if name == "sample-basketball" {
				t.Run("edits", func(t *testing.T) { checkEdits(t, fit(t, small(3), env)) })
			}
		})
	}
}

func checkEdits(t *testing.T, g experiments.Generator) {
	for _, c := range []struct{ why, record, reference, want string }{
		{
			"a stale fact goes", "Zed_Quill: PLAYER_NAME=Zed_Quill PLAYER-PTS=31 PLAYER-AST=4",
			"Ann_Roe chipped in 12 points , 9 rebounds and 2 assists .", "Zed_Quill chipped in 31 points (and|plus) 4 assists .",
		},
		{
			"a new fact comes", "Zed_Quill: PLAYER_NAME=Zed_Quill PLAYER-PTS=31 PLAYER-REB=4",
			"Ann_Roe chipped in 12 points .", "Zed_Quill chipped in 31 points [a-z, ]+ 4 rebounds .",
		},
	} {
		if got := generate(t, g, corpus.Input{Record: corpustest.Record(c.record), Reference: corpus.Fields(c.reference)})[0]; !regexp.MustCompile("^" + c.want + "$").MatchString(got.String()) {
			t.Errorf("%s: got %q, want %q", c.why, got, c.want)
		}
	}
	for value, want := range map[string]string{corpus.Implied("unspecified"): "The all star is unspecified .", "not_all_star": "It is not_all_star .", "NBA_All_Star": "The all star is NBA_All_Star ."} {
		unseen := corpus.Input{Record: corpus.Record{{Type: "allStar", Value: value}}, Reference: corpus.Fields("Ann_Roe")}
		if got := generate(t, g, unseen)[0].String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	novel := corpus.Input{Record: corpustest.Record("Zed_Quill: PLAYER_NAME=Zed_Quill PLAYER-PTS=31 mood=wry"), Reference: corpus.Fields("Ann_Roe chipped in 12 wry points .")}
	if got := generate(t, g, novel)[0]; count(got, "wry") != 1 {
		t.Errorf("%q does not state a new value once", got)
	}
	x := corpustest.Record("Zed_Quill: PLAYER_NAME=Zed_Quill PLAYER-PTS=11 Yan_Pike: PLAYER_NAME=Yan_Pike PLAYER-PTS=25")
	got := generate(t, g, corpus.Input{Record: x, Reference: corpus.Fields("Ann_Roe scored 12 points , while Bo_Lund added 20 points .")})[0]
	if at := slices.Index(got, "Zed_Quill"); at+2 >= len(got) || got[at+2] != "11" {
		t.Errorf("%q parts a player from his points", got)
	}
}

// The guarantee comes from the search, so it must hold for a filler that knows nothing.
func TestPlacesEveryTupleOfAnyInput(t *testing.T) {
	train := corpustest.Load(t, "sample-basketball").Train[:3]
	r := rand.New(rand.NewPCG(1, 2))
	words := slices.Concat(train[0].Sentence, corpus.Fields("a An Été 007 東京 New_Name 99999999999999999999 PLAYER-PTS"))
	types := []string{"PLAYER_NAME", "PLAYER-PTS", "TEAM-PTS", "unseen"}
	inputs := make([]corpus.Input, 60)
	for i := range inputs {
		long := 1 + i/55*12 // The last few are edited in parts.
		for range r.IntN(8 * long) {
			inputs[i].Record = append(inputs[i].Record, corpus.Tuple{Type: types[r.IntN(len(types))], Value: words[r.IntN(len(words))], Entity: words[r.IntN(3)]})
		}
		for range r.IntN(12 * long) {
			inputs[i].Reference = append(inputs[i].Reference, words[r.IntN(len(words))])
		}
	}
	for _, hypotheses := range []int{1, 5} {
		s := small(20)
		s.Hypotheses = hypotheses
		for i, output := range generate(t, fit(t, s, staged(t, s, train)), inputs...) {
			checkPlaced(t, inputs[i].Record, output)
		}
	}
}

func TestAnInterruptedTrainingResumesToTheSameWeights(t *testing.T) {
	data := corpustest.Load(t, "sample-restaurant")
	stage, env := training{Hidden: 32, Steps: 340}, newEnv(t, data.Train[:1200], 1)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	updates := 0
	env.Progress = func(float64) {
		if updates++; updates == 130 {
			cancel()
		}
	}
	if err := stage.Build(ctx, env); !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted training gave %v", err)
	}
	weights := func(env *experiments.Env) []byte {
		err := stage.Build(t.Context(), env)
		saved, readErr := os.ReadFile(filepath.Join(env.Dir, weightsFile))
		if err != nil || readErr != nil {
			t.Fatal(err, readErr)
		}
		return saved
	}
	if same := bytes.Equal(weights(env), weights(newEnv(t, env.Train, 1))); !same || updates != stage.Steps {
		t.Errorf("after %d updates, equal weights: %t", updates, same)
	}
}

func TestValidate(t *testing.T) {
	if err := Method.New().(*settings).Validate(); err != nil {
		t.Errorf("the defaults: %v", err)
	}
	for key, spoil := range map[string]func(*settings){
		"style":      func(s *settings) { s.Style = math.NaN() },
		"hypotheses": func(s *settings) { s.Hypotheses = 0 },
		"hidden":     func(s *settings) { s.Hidden = 4 },
		"caution":    func(s *settings) { s.Caution = -1 },
		"max_doubt":  func(s *settings) { s.MaxDoubt = 0 },
		"steps":      func(s *settings) { s.Steps = 0 },
	} {
		s := small(1)
		spoil(s)
		if err := s.Validate(); err == nil || !strings.HasPrefix(err.Error(), key) {
			t.Errorf("%s: got %v", key, err)
		}
	}
}

// BenchmarkLength shows how the time for a sentence grows with its record and its reference.
func BenchmarkLength(b *testing.B) {
	data, s := corpustest.Load(b, "sample-basketball"), small(3)
	env := newEnv(b, data.Train, 1)
	if err := s.Build(b.Context(), env); err != nil {
		b.Fatal(err)
	}
	g, err := s.Load(b.Context(), env)
	if err != nil {
		b.Fatal(err)
	}
	for _, sentences := range []int{1, 2, 4, 8, 16} {
		var inputs []corpus.Input
		for parts := range slices.Chunk(data.Dev[:8*sentences], sentences) {
			var in corpus.Input
			for _, part := range parts {
				in.Record, in.Reference = append(in.Record, part.Record...), append(in.Reference, part.Reference...)
			}
			inputs = append(inputs, in)
		}
		b.Run(fmt.Sprint(sentences, " sentences"), func(b *testing.B) {
			for b.Loop() {
				if _, err := g.Generate(b.Context(), inputs); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
