package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/cmd/internal/progress"
	"github.com/ctrltext/ctrltext/models/chat"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/reports/study"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func (a Program) rateModelCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "model NAME --url URL --model MODEL",
		Short:   "Have a chat model answer the questions; its answers are kept apart from people's",
		Example: "  ctrltext rate model reproduce --url http://127.0.0.1:8080/v1 --model my-model --dry-run",
		Args:    oneArgument,
	}
	client, flags := chat.Client{Settings: chat.Defaults(), Seed: 1}, c.Flags()
	flags.StringVar(&client.URL, "url", "", "the server's address, which ends in /v1")
	flags.StringVar(&client.Model, "model", "", "the model, as the server names it")
	flags.StringVar(&client.KeyEnv, "key-env", "", "the environment `variable` that holds the key (default: no key)")
	flags.Float64Var(&client.Temperature, "temperature", client.Temperature, "above 0, replies are sampled")
	flags.IntVar(&client.MaxTokens, "max-tokens", client.MaxTokens, "the limit of each reply, or 0 for none")
	flags.IntVar(&client.Concurrency, "concurrency", client.Concurrency, "calls at once")
	dryRun := flags.Bool("dry-run", false, "count the calls and tokens, and make none")
	open := func(ctx context.Context, log *runlog.Log, experiment string) (*study.Study, error) {
		if err := client.Validate(); err != nil {
			return nil, fmt.Errorf("rate model: %w", err)
		}
		client.Dir = chat.DirIn(runs.SharedDir(log.Dir()))
		return beginStudy(ctx, log, experiment)
	}
	return a.onStudy(c, open, func(s *study.Study, _ []string) error {
		var conversations []chat.Conversation
		for _, prompt := range s.Prompts(client.Model) {
			conversations = append(conversations, chat.Conversation{{Role: chat.User, Text: prompt}})
		}
		if *dryRun {
			_, err := fmt.Fprintln(c.OutOrStdout(), quoteText(client.Quote(conversations)))
			return err
		}
		return rateByModel(c, s, client, conversations)
	})
}

func rateByModel(c *cobra.Command, s *study.Study, client chat.Client, conversations []chat.Conversation) error {
	display := progress.New(c.ErrOrStderr())
	replies, err := client.Ask(c.Context(), conversations, func(done float64) { display.Set(client.Model, done) })
	display.Remove(client.Model)
	if display.Close(); err != nil {
		return err
	}
	texts, usage := make([]string, len(replies)), chat.Total(replies)
	for i, reply := range replies {
		texts[i] = reply.Text
	}
	unread, err := s.SaveReplies(c.Context(), client.Model, strings.Join(usage.Models, ", "), texts)
	if err != nil {
		return err
	}
	fmt.Fprintf(c.OutOrStdout(), "%s\nModel-labelled answers: %d. Replies that hold none: %d.\n", reports.UsageText(usage), len(texts)-unread, unread)
	if unread > 0 && unread == len(texts) {
		return fmt.Errorf("no reply holds an answer; the first is %.200q", texts[0])
	}
	return nil
}
