// Package chat is the baseline that prompts a chat model.
package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/chat"
)

// Method learns nothing, and makes one call for each input.
var Method = experiments.Method{
	Name:       "chat",
	Summary:    "A chat model, behind any server that speaks OpenAI's API.",
	Version:    1,
	IgnoresDev: true,
	New:        func() experiments.System { return &system{Settings: chat.Defaults(), Unanswered: fail} },
}

// What becomes of an input that gets no answer.
const fail, copyInput = "fail", "copy"

type system struct {
	chat.Settings
	// With neither of these, the task's own are used. A Prompt alone has no system message.
	System     string `json:"system"`
	Prompt     string `json:"prompt"`
	Shots      int    `json:"shots"`
	Unanswered string `json:"unanswered"`
}

func (s *system) Validate() error {
	switch {
	case s.Shots < 0:
		return errors.New(`"shots" cannot be negative`)
	case s.Unanswered != fail && s.Unanswered != copyInput:
		return fmt.Errorf(`"unanswered" is %s or %s`, fail, copyInput)
	}
	return cmp.Or(s.Settings.Validate(), checkPrompt(s.System, s.Prompt))
}

func (s *system) Declare() (deterministic, needsReferenceRecord bool) {
	return !s.Samples(), false
}

func (s *system) Fit(_ context.Context, env *experiments.Env) (experiments.Generator, error) {
	return s.in(env)
}

func (s *system) Load(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	return s.Fit(ctx, env)
}

func (s *system) Quote(env *experiments.Env, inputs []corpus.Input) (experiments.Usage, error) {
	g, err := s.in(env)
	if err != nil {
		return experiments.Usage{}, err
	}
	return g.client.Quote(g.conversations(inputs)), nil
}

type generator struct {
	*system
	env      *experiments.Env
	client   chat.Client
	prompter prompter
	examples *examples // nil with no shots
	usage    experiments.Usage
}

func (s *system) in(env *experiments.Env) (g *generator, err error) {
	g = &generator{system: s, env: env, client: chat.Client{Settings: s.Settings, Dir: chat.DirIn(env.SharedDir), Seed: env.Seed}}
	if g.prompter, err = newPrompter(env, s.System, s.Prompt); err == nil && s.Shots > 0 {
		g.examples, err = newExamples(env)
	}
	return g, err
}

func (g *generator) conversations(inputs []corpus.Input) []chat.Conversation {
	all := make([]chat.Conversation, len(inputs))
	for i, in := range inputs {
		var shots []corpus.Instance
		if g.examples != nil {
			shots = g.examples.like(in, g.Shots)
		}
		all[i] = g.prompter.conversation(shots, in)
	}
	return all
}

func (g *generator) Generate(ctx context.Context, inputs []corpus.Input) ([]corpus.Sentence, error) {
	replies, err := g.client.Ask(ctx, g.conversations(inputs), g.env.Progress)
	if err != nil {
		return nil, err
	}
	g.usage = chat.Total(replies)
	g.usage.Prompt = g.prompter.template(inputs)
	outputs, lacking := make([]corpus.Sentence, len(inputs)), map[chat.Ending][]string{}
	for i, reply := range replies {
		if outputs[i] = corpus.Fields(reply.Text); reply.Text == "" {
			outputs[i], lacking[reply.Ending] = inputs[i].Reference, append(lacking[reply.Ending], cmp.Or(inputs[i].ID, fmt.Sprint("input ", i+1)))
			g.usage.Unanswered++
		}
	}
	if len(lacking) > 0 && g.Unanswered == fail {
		return nil, unanswered(lacking, len(inputs))
	}
	return outputs, nil
}

func (g *generator) Usage() experiments.Usage { return g.usage }

// unanswered takes the ids of the inputs that have no answer, by the reason.
func unanswered(lacking map[chat.Ending][]string, inputs int) error {
	hints := map[chat.Ending]string{chat.CutOff: ` before any answer (raise "max_tokens")`, chat.Empty: " at every try (run it again)"}
	var parts []string
	for _, ending := range slices.Sorted(maps.Keys(lacking)) {
		parts = append(parts, fmt.Sprintf("%d %s%s, such as %s", len(lacking[ending]), ending, hints[ending], lacking[ending][0]))
	}
	return fmt.Errorf(`of %d replies, %s; the others are kept, and "unanswered: copy" scores these as copies of their input sentences`,
		inputs, strings.Join(parts, "; "))
}
