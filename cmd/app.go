// Package cmd is ctrltext's command line. A program with its own systems or
// metrics adds them to [Builtin] and calls [App.Main].
package cmd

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
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// Exit statuses. The Makefile relies on exitUnavailable.
const (
	exitFailed      = 1
	exitUnavailable = 3
	exitInterrupted = 130
)

// An App is the program, with all that it can run.
type App struct {
	Methods []experiments.Method
	Metrics []experiments.Metric
	Kernel  runs.Kernel
	// OpenGPU readies the GPU before any work on it. It is nil in a program without support for one.
	OpenGPU func() (name string, err error)
	// Commands are added to those that every App has.
	Commands []*cobra.Command
}

// Main runs the process's command line, and returns its exit status.
func (a App) Main() int {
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

func (a App) execute(ctx context.Context) error {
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
	return a.root().ExecuteContext(ctx)
}

func (a App) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "ctrltext",
		Short: "Reproduce and extend research on controllable text generation",
		Example: "  ctrltext run sample           # a quick run on generated data\n" +
			"  ctrltext run reproduce        # \"Toward Controllable Text Content Manipulation\"\n" +
			"  ctrltext run formalization    # \"Unsupervised Controllable Text Formalization\"",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(a.runCommand(), reportCommand(), compareCommand(), a.scoreCommand(), dataCommand())
	root.AddCommand(a.generateCommand(), a.listCommand(), a.checkCommand(), rateCommand())
	root.AddCommand(statusCommand(), a.verifyCommand(), cleanCommand(), a.jobCommand())
	root.AddCommand(a.Commands...)
	addCompletions(root)
	return root
}

func (a App) catalog() experiments.Catalog {
	return experiments.Catalog{Methods: a.Methods, Metrics: a.Metrics, Datasets: corpus.Builtin()}
}

// cacheDir is where judges are kept between experiments.
func cacheDir() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "ctrltext"), err
}

// oneArgument accepts exactly one argument, and otherwise shows the usage.
func oneArgument(c *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("expected one argument, got %d; usage: %s", len(args), c.UseLine())
	}
	return nil
}

func outFlag(c *cobra.Command, dir *string) {
	c.Flags().StringVar(dir, "out", "out", "the folder of the log and the reports")
}

func setFlag(c *cobra.Command, overrides *[]string) {
	c.Flags().StringArrayVar(overrides, "set", nil, "`key=value`, for a key of the spec, a setting, or SYSTEM.setting")
}
