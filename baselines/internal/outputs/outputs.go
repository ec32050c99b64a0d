// Package outputs puts sentences that were written elsewhere in the tables.
package outputs

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/experiments"
)

// Method reads a file of outputs.
var Method = experiments.Method{
	Name:       "outputs",
	Summary:    "Ready-made sentences, from a file for each {dataset} and {seed}.",
	Version:    1,
	IgnoresDev: true,
	ReadyMade:  true,
	New:        func() experiments.System { return &system{} },
}

type system struct {
	File string `json:"file"`
	// ReferenceRecord owns up that whatever wrote the sentences saw x′.
	ReferenceRecord bool `json:"reference_record"`
	// Deterministic says that it would write the same with any seed.
	Deterministic bool `json:"deterministic,omitzero"`
}

func (s *system) Validate() error {
	if s.File == "" {
		return errors.New(`it needs a "file"`)
	}
	return nil
}

func (s *system) Locate(setting, dir string) {
	if setting == "file" && s.File != "" {
		s.File = experiments.Resolve(dir, s.File)
	}
}

// Declare makes one file one run, so that it cannot pass for several that agree.
func (s *system) Declare() (deterministic, needsReferenceRecord bool) {
	return !strings.Contains(s.File, "{seed}"), s.ReferenceRecord
}

// IsOneDraw says that the file shows nothing of how its system varies with the seed.
func (s *system) IsOneDraw() bool { return !s.Deterministic && !strings.Contains(s.File, "{seed}") }

func (s *system) path(dataset string, seed uint64) string {
	return strings.NewReplacer("{dataset}", dataset, "{seed}", strconv.FormatUint(seed, 10)).Replace(s.File)
}

func (s *system) Files(dataset string, seed uint64) ([]string, error) {
	return []string{s.path(dataset, seed)}, nil
}

func (s *system) Fit(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	outputs, err := format.ReadOutputs(s.path(env.Dataset, env.Seed))
	return answers{outputs}, err
}

type answers struct{ format.Outputs }

func (a answers) Generate(_ context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	return a.For(inputs)
}
