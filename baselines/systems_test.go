package baselines_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/baselines/internal/advst"
	"github.com/ctrltext/ctrltext/baselines/internal/attncopy"
	"github.com/ctrltext/ctrltext/baselines/internal/mast"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/manipulation"
	"github.com/ctrltext/ctrltext/models/modeltest"
	"github.com/ctrltext/ctrltext/nn"
)

type system struct {
	method   experiments.Method
	settings string
}

var manipulators = map[string]system{
	"lstm+cover":             {manipulation.LSTM, `{"coverage": 1}`},
	"transformer":            {manipulation.Transformer, `{"blocks": 2, "heads": 2}`},
	"transformer+copy+cover": {manipulation.Transformer, `{"blocks": 2, "heads": 2, "copy": true, "coverage": 1}`},
	"mast":                   {mast.Method, `{"noise": 0.5}`},
	"advst":                  {advst.Method, `{"noise": 0.5}`},
}

func onEachDevice(t *testing.T, test func(t *testing.T, device experiments.Device, s system)) {
	for _, device := range []experiments.Device{experiments.CPU, experiments.CUDA} {
		for name, s := range manipulators {
			t.Run(name+" on "+string(device), func(t *testing.T) {
				if device == experiments.CUDA {
					t.Parallel() // as runs that share a GPU are
				}
				test(t, device, s)
			})
		}
	}
}

func TestSystemsLearnToPutNewValuesInTheReference(t *testing.T) {
	onEachDevice(t, func(t *testing.T, device experiments.Device, s system) {
		trial := newFixtureOn(t, device, s.method, s.settings, 1)
		if _, outputs := trial.Fit(t); trial.Dev.Share(outputs) < 0.8 {
			t.Errorf("only %.2f of the outputs are ideal; the first are %q", trial.Dev.Share(outputs), outputs[:3])
		}
	})
}

func TestAttnCopyStatesTheRecordWhateverTheReference(t *testing.T) {
	generator, _ := newFixture(t, attncopy.Method, `{"updates": 150}`, 1).Fit(t)
	record := toyRecord("N3", "5")
	outputs := generate(t, generator,
		corpus.Input{Record: record, Reference: corpus.Fields("N1 scored 2 points")},
		corpus.Input{Record: record, Reference: corpus.Fields("N1 added a quiet 2 .")})
	if !slices.Equal(outputs[0], outputs[1]) || !slices.Contains(outputs[0], "N3") || !slices.Contains(outputs[0], "5") {
		t.Errorf("got %q", outputs)
	}
}

func TestUnseenValuesAreCopiedByALoadedModel(t *testing.T) {
	trial := newFixture(t, manipulation.LSTM, `{"coverage": 1}`, 1)
	_, want := trial.Fit(t)
	trial.Env.StageDir, trial.Env.Dev = "", nil // A finished training needs neither.
	loaded, err := trial.System.(experiments.Loader).Load(t.Context(), trial.Env)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, generate(t, loaded, trial.Dev.Inputs()...)); diff != "" {
		t.Error(diff)
	}
	got := generate(t, loaded, corpus.Input{Record: toyRecord("Zoë", "99"), Reference: corpus.Fields("N1 added a quiet 2 .")})
	if got[0].String() != "Zoë added a quiet 99 ." {
		t.Errorf("got %q", got[0])
	}
}

// The widths are large enough for the kernels to share out their work.
func TestWeightsDependOnNeitherThreadsNorInterruptions(t *testing.T) {
	onEachDevice(t, func(t *testing.T, device experiments.Device, s system) {
		settings := strings.Replace(s.settings, "{", `{"width": 96, "batch": 32, "pretrain": 2, "updates": 8, "check_every": 2, `, 1)
		train := func(threads, stopAt int) []byte {
			trial := newFixtureOn(t, device, s.method, settings, threads)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			trial.Dev.Scored = func(update int, _ float64, _ []corpus.Sentence) float64 {
				if update == stopAt {
					cancel()
				}
				return float64(update)
			}
			if stopAt > 0 {
				if _, err := trial.System.Fit(ctx, trial.Env); !errors.Is(err, context.Canceled) {
					t.Fatalf("the interrupted run gave %v", err)
				}
			}
			trial.Fit(t)
			weights, err := os.ReadFile(filepath.Join(trial.Env.Dir, "model.safetensors"))
			if err != nil {
				t.Fatal(err)
			}
			return weights
		}
		if !bytes.Equal(train(1, 0), train(3, 4)) {
			t.Error("the weights differ")
		}
	})
}

func TestTheFirstBestCheckpointIsKeptAndPatienceEndsTraining(t *testing.T) {
	trial := newFixture(t, manipulation.LSTM, `{"pretrain": 0, "check_every": 10, "patience": 3}`, 1)
	written := map[int][]corpus.Sentence{}
	trial.Dev.Scored = func(update int, _ float64, outputs []corpus.Sentence) float64 {
		written[update] = outputs
		return map[int]float64{10: 1, 20: 5, 30: 2, 40: 5}[update]
	}
	_, outputs := trial.Fit(t)
	if len(written) != 5 || !cmp.Equal(outputs, written[20]) || cmp.Equal(outputs, written[40]) {
		t.Errorf("after %d checkpoints, the outputs start %q, and those of the best %q", len(written), outputs[:2], written[20][:2])
	}
}

func TestDivergenceIsAnError(t *testing.T) {
	trial := newFixture(t, manipulation.LSTM, `{}`, 1)
	state := filepath.Join(trial.Env.StageDir, "state.safetensors")
	data, err := os.ReadFile(state)
	if err != nil {
		t.Fatal(err)
	}
	copy(data[len(data)-400:], bytes.Repeat([]byte{0xff}, 400)) // NaNs among the word embeddings
	// Without their checksums, they are not taken for damage.
	data = regexp.MustCompile(`":"[0-9a-f]{8,}"`).ReplaceAllFunc(data, func(sum []byte) []byte { return fmt.Appendf(nil, `%-*s`, len(sum), `":""`) })
	if err := os.WriteFile(state, data, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := trial.System.Fit(t.Context(), trial.Env); !errors.Is(err, nn.ErrDiverged) {
		t.Errorf("got %v", err)
	}
}

func TestAblationsSharePretraining(t *testing.T) {
	stage := func(m experiments.Method, settings string) experiments.Stage {
		return modeltest.Configure(t, m, settings).(experiments.Staged).Stage()
	}
	plain := stage(manipulation.LSTM, `{}`)
	if plain != stage(manipulation.LSTM, `{"coverage": 1, "lambda": 0.5, "beam": 1, "updates": 999}`) || stage(mast.Method, `{}`) != stage(advst.Method, `{}`) {
		t.Error("settings that come after pretraining changed it")
	}
	for _, other := range []experiments.Stage{stage(manipulation.LSTM, `{"mask": "none"}`), stage(manipulation.Transformer, `{"copy": true, "dropout": 0.2}`), stage(attncopy.Method, `{}`)} {
		if a, b := mustJSON(t, plain), mustJSON(t, other); a == b {
			t.Errorf("two networks share the stage %s", a)
		}
	}
}

func mustJSON(t *testing.T, stage experiments.Stage) string {
	data, err := json.Marshal(stage)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestBadSettingsAreRefused(t *testing.T) {
	for want, s := range map[string]system{
		"needs copy: true":  {manipulation.Transformer, `{"coverage": 1}`},
		"must divide width": {manipulation.Transformer, `{"width": 100}`},
		"part of updates":   {manipulation.LSTM, `{"updates": 10}`},
		"own, all or none":  {attncopy.Method, `{"mask": "some"}`},
		"noise is 2":        {mast.Method, `{"noise": 2}`},
	} {
		if err := modeltest.Configure(t, s.method, s.settings).(experiments.Validator).Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", s.settings, err, want)
		}
	}
}
