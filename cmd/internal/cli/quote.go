package cli

import (
	"fmt"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
)

// quote counts the calls that some steps would make to models' servers.
func (j *invocation) quote(steps []*runs.Step) error {
	for _, step := range steps {
		if usage, err := step.Quote(); err != nil {
			return fmt.Errorf("%s: %w", step, err)
		} else if usage != nil {
			fmt.Fprintf(j.stdout, "%s: %s\n", step.Label, quoteText(*usage))
		}
	}
	return nil
}

func quoteText(u experiments.Usage) string {
	output := fmt.Sprint("at most ", u.OutputTokens)
	if u.OutputTokens == 0 && u.Calls > 0 {
		output = "any number"
	}
	return fmt.Sprintf("%d calls, with about %d tokens in and %s out", u.Calls, u.InputTokens, output)
}
