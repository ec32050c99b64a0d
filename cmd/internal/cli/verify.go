package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/runs/check"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func (a Program) verifyCommand() *cobra.Command {
	var choice runChoice
	c := &cobra.Command{
		Use:   "verify NAME --system S",
		Short: "Do a stored run again from its logged settings, and compare",
		Long: "Do a stored run again from its logged settings, and compare its outputs and scores.\n\n" +
			"It trains from the start, and a run that differs shows as stale from then on. The exit status is 0 only if all match.",
		Example: `  ctrltext verify reproduce --dataset nba --system lstm+cover --seed 2`,
		Args:    oneArgument,
		RunE: func(c *cobra.Command, args []string) error {
			choice.experiment = args[0]
			findings, err := a.verify(c.Context(), c.ErrOrStderr(), choice)
			if err != nil {
				return err
			}
			return writeFindings(c.OutOrStdout(), findings)
		},
	}
	choice.addFlags(c)
	choiceFlag(c, "device", &choice.device, "what a neural system runs on (default: the run's own)", devices...)
	return c
}

func (a Program) verify(ctx context.Context, stderr io.Writer, choice runChoice) (check.Findings, error) {
	log, err := runlog.Open(ctx, choice.out)
	if err != nil {
		return check.Findings{}, err
	}
	defer log.Close()
	f, err := a.findLogged(ctx, stderr, log, choice)
	if err != nil {
		return check.Findings{}, err
	}
	if err := a.equip(&f, stderr, cmp.Or(choice.device, f.Run.Device)); err != nil {
		return check.Findings{}, err
	}
	findings, err := check.Verification{Finished: f, Log: log}.Do(ctx)
	if err == nil && findings.Dispute != f.Run.Disputed {
		_, err = newPublisher(ctx, log, choice.experiment).refresh(ctx)
	}
	return findings, err
}

func writeFindings(w io.Writer, f check.Findings) (err error) {
	if len(f.Differences) == 0 {
		fmt.Fprintf(w, "matches: all %d outputs and %d scores are the same, bit for bit\n", f.Outputs, f.Scores)
	} else {
		err = errors.New("the stored run was not reproduced")
	}
	for _, difference := range f.Differences {
		fmt.Fprintln(w, "differs:", difference)
	}
	for _, change := range f.Changes {
		fmt.Fprintln(w, "changed:", change)
	}
	if f.Dispute != "" {
		fmt.Fprintln(w, "The run now shows as stale, and `ctrltext run` does it again.")
	}
	return err
}
