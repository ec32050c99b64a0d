package chat

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/chat"
)

// The instructions have a message of their own, so that shots do not repeat them.
const (
	describeSystem = "You write one sentence that states all the given facts, and no others. " +
		"Keep the wording and structure of the example sentence wherever you can, but none of its own facts. Reply with the sentence alone."
	describePrompt = "Example sentence: {reference}\n\nDescribe these facts in one sentence of the same style:\n{record}"

	rewriteSystem = "You rewrite sentences. Keep the meaning, and add nothing. Reply with the rewritten sentence alone."
	// A level that the dataset does not put in words goes by its name.
	goalPrompt  = "Rewrite this sentence so that it is {goal}:\n{source}"
	levelPrompt = "Rewrite this sentence in the style \"{level}\":\n{source}"
	plainPrompt = "Rewrite this sentence:\n{source}"
)

var (
	placeholder  = regexp.MustCompile(`\{\w+\}`)
	placeholders = map[corpus.Task][]string{
		corpus.Describe: {"{record}", "{reference}"},
		corpus.Rewrite:  {"{source}", "{level}", "{goal}"},
	}
)

// checkPrompt finds what is wrong for any task.
func checkPrompt(system, prompt string) error {
	if found := placeholder.FindString(system); found != "" {
		return fmt.Errorf(`"system" is the same for every input, so %s belongs in "prompt"`, found)
	}
	if prompt == "" || suits(prompt, corpus.Describe) || suits(prompt, corpus.Rewrite) {
		return nil
	}
	return errors.New(`a "prompt" holds {record} and perhaps {reference}, or else {source} and perhaps {level} and {goal}, and no other word in braces`)
}

func suits(prompt string, task corpus.Task) bool {
	known := placeholders[task]
	return strings.Contains(prompt, known[0]) &&
		!slices.ContainsFunc(placeholder.FindAllString(prompt, -1), func(found string) bool { return !slices.Contains(known, found) })
}

// A prompter puts instances to a model, in ordinary text.
type prompter struct {
	system, prompt string // The latter is empty if it follows each input's level.
	labels         corpus.Labels
	goals          map[corpus.Control]string
	writer         text.Convention
}

func newPrompter(env *experiments.Env, system, prompt string) (prompter, error) {
	p := prompter{system, prompt, env.Labels, env.Goals, text.ConventionOf(env.Task, env.Train)}
	switch {
	case prompt != "" && !suits(prompt, env.Task):
		return p, fmt.Errorf(`the task of %s is %q, so a "prompt" for it holds %s`, env.Dataset, env.Task, placeholders[env.Task][0])
	case prompt != "":
	case env.Task == corpus.Describe:
		p.system, p.prompt = cmp.Or(system, describeSystem), describePrompt
	default:
		p.system = cmp.Or(system, rewriteSystem)
	}
	return p, nil
}

func (p prompter) promptFor(in corpus.Input) string {
	switch {
	case p.prompt != "":
		return p.prompt
	case p.goals[in.Control] != "":
		return goalPrompt
	case in.Control != "":
		return levelPrompt
	}
	return plainPrompt
}

// template is what the log shows of the prompts of some inputs.
func (p prompter) template(inputs []corpus.Input) string {
	parts := []string{p.system}
	for _, in := range inputs {
		if prompt := p.promptFor(in); !slices.Contains(parts, prompt) {
			parts = append(parts, prompt)
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

// conversation has the shots as earlier turns.
func (p prompter) conversation(shots []corpus.Instance, in corpus.Input) (c chat.Conversation) {
	if p.system != "" {
		c = append(c, chat.Message{Role: chat.System, Text: p.system})
	}
	for _, shot := range shots {
		c = append(c, p.ask(shot.Input), chat.Message{Role: chat.Assistant, Text: p.writer.Shown(shot, shot.Sentence)})
	}
	return append(c, p.ask(in))
}

func (p prompter) ask(in corpus.Input) chat.Message {
	sentence := p.writer.Shown(corpus.Instance{Input: in}, in.Reference)
	return chat.Message{Role: chat.User, Text: strings.NewReplacer(
		"{record}", text.Facts(p.labels.On(in.Record)), "{reference}", sentence, "{source}", sentence,
		"{level}", string(in.Control), "{goal}", cmp.Or(p.goals[in.Control], string(in.Control)),
	).Replace(p.promptFor(in))}
}
