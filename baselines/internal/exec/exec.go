// Package exec runs a system or a metric that is a program in any language. docs/plugins.md
// describes the protocol for the program's author.
package exec

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/experiments"
)

// Method starts a program once to fit, if it asks for that, and once to generate.
var Method = experiments.Method{
	Name:       "exec",
	Summary:    "A program in any language, over JSON Lines.",
	Version:    Protocol,
	IgnoresDev: true,
	New:        func() experiments.System { return defaults() },
}

func (s *system) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	p, err := s.in(env)
	if err != nil || !s.Fits {
		return p, err
	}
	if err := p.fit(ctx); err != nil {
		return nil, err
	}
	return p, p.saveSums()
}

// Load relies on the program to have left all that it learnt in its folder.
func (s *system) Load(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	p, err := s.in(env)
	if err != nil {
		return nil, err
	}
	return p, p.checkSums()
}

// A program is a system in one run.
type program struct {
	system *system
	env    *experiments.Env
	work   string // env.Dir, absolute because the program starts elsewhere
}

func (s *system) in(env *experiments.Env) (program, error) {
	work, err := filepath.Abs(env.Dir)
	return program{s, env, work}, cmp.Or(err, s.Env.check())
}

func (p program) Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	a := &answers{want: len(inputs), progress: p.env.Progress}
	if err := cmp.Or(p.run(ctx, header{Step: generateStep, Count: len(inputs)}, format.Unanswered(inputs), a, nil), p.forgetRewritten()); err != nil {
		return nil, err
	}
	return a.For(inputs)
}
