package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/cmd/internal/progress"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/check"
	"github.com/ctrltext/ctrltext/runs/local"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func (a Program) verifyCommand() *cobra.Command {
	var choice runChoice
	c := &cobra.Command{
		Use:   "verify NAME --system S",
		Short: "Do a stored run again from its logged settings, and compare",
		Long: "Do a stored run again from its logged settings, and compare its outputs and scores.\n\n" +
			"It trains from the start, and leaves the stored run as it is. The exit status is 0 only if all match.",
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

func (a Program) verify(ctx context.Context, stderr io.Writer, choice runChoice) (_ check.Findings, err error) {
	v := check.Verification{Catalog: a.Catalog, System: choice.system}
	if v.Log, err = runlog.Open(ctx, choice.out); err != nil {
		return check.Findings{}, err
	}
	defer v.Log.Close()
	var table runlog.Table
	if v.Finished, table, err = a.findLogged(ctx, stderr, v.Log, choice); err != nil {
		return check.Findings{}, err
	}
	if choice.device == "" {
		choice.device = v.Run.Device
	}
	if v.Machine, err = a.machine(choice.device); err != nil {
		return check.Findings{}, err
	}
	if v.Cache, err = cacheDir(); err != nil {
		return check.Findings{}, err
	}
	v.Columns = table.Columns
	v.Execute = func(ctx context.Context, log *runlog.Log, steps []*runs.Step) error {
		defer collectGarbageSooner(v.Machine.Device)()
		display := progress.New(stderr)
		defer display.Close()
		return local.Executor{Log: log, Machine: v.Machine, Limits: local.LimitsOn(v.Machine, 0, 0), Watcher: progress.NewWatcher(display, steps)}.Execute(ctx, steps)
	}
	return v.Do(ctx)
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
	return err
}
