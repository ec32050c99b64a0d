// Package cli holds the commands, one to a file.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// Exit statuses. The Makefile relies on exitUnavailable.
const (
	exitFailed      = 1
	exitUnavailable = 3
	exitInterrupted = 130
)

// A Program is the command line, with all that it can run.
type Program struct {
	spec.Catalog
	Kernel runs.Kernel
	// OpenGPU readies the GPU before any work on it.
	OpenGPU func() (name string, free int64, err error)
}

// Main runs the process's command line, and returns its exit status.
func (a Program) Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C then ends the process at once.

	err := a.execute(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "ctrltext: interrupted; finished work is kept")
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, "ctrltext:", err)
	if runlog.IsFull(err) {
		fmt.Fprintln(os.Stderr, "ctrltext: the disk is full; finished work is kept. Make room, as `ctrltext clean` does, and repeat the command")
	}
	if errors.Is(err, download.ErrUnavailable) {
		return exitUnavailable
	}
	return exitFailed
}

func (a Program) execute(ctx context.Context) error {
	a.Methods, a.Metrics = slices.Clone(a.Methods), slices.Clone(a.Metrics)
	for i, m := range a.Methods {
		if m.Name == "" || m.New == nil {
			return fmt.Errorf("the method %q needs both Name and New", m.Name)
		}
		if err := runs.SettleVersion(&a.Methods[i].Version); err != nil {
			return err
		}
	}
	for i, m := range a.Metrics {
		if m.Name == "" || m.Prepare == nil || len(m.Scores) == 0 {
			return fmt.Errorf("the metric %q needs Name, Scores and Prepare", m.Name)
		}
		if err := runs.SettleVersion(&a.Metrics[i].Version); err != nil {
			return err
		}
	}
	for _, d := range a.Datasets {
		if d.Name == "" || d.Task != corpus.Describe && d.Task != corpus.Rewrite {
			return fmt.Errorf("the dataset %q needs a Name, and corpus.Describe or corpus.Rewrite as its Task", d.Name)
		}
	}
	return a.Root().ExecuteContext(ctx)
}

// Root returns the command that has all the others.
func (a Program) Root() *cobra.Command {
	root := &cobra.Command{
		Use:   "ctrltext",
		Short: "Reproduce and extend research on controllable text generation",
		Example: "  ctrltext run sample           # a quick run on generated data\n" +
			"  ctrltext run reproduce        # \"Toward Controllable Text Content Manipulation\"\n" +
			"  ctrltext run formalization    # \"Unsupervised Controllable Text Formalization\"",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(a.runCommand(), a.reportCommand(), a.compareCommand(), a.outputsCommand(), a.scoreCommand(), a.dataCommand())
	root.AddCommand(a.generateCommand(), a.listCommand(), a.checkCommand(), a.rateCommand())
	root.AddCommand(a.statusCommand(), a.verifyCommand(), cleanCommand(), mergeCommand(), a.jobCommand(), a.benchCommand())
	a.addCompletions(root)
	return root
}

// cacheDir is where judges are kept between experiments.
func cacheDir() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "ctrltext"), err
}
