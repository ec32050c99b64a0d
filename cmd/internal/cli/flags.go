package cli

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

var devices = []experiments.Device{experiments.CPU, experiments.CUDA}

func deviceFlag(c *cobra.Command, device *experiments.Device) {
	*device = experiments.CPU
	choiceFlag(c, "device", device, "what neural systems and judges run on", devices...)
}

// machine describes this host, and readies its GPU if the device is one.
func (a Program) machine(device experiments.Device) (runs.Machine, error) {
	m, err := runs.ThisMachine(a.Kernel, device)
	if err != nil || device != experiments.CUDA {
		return m, err
	}
	m.GPU, m.GPUMemory, err = a.OpenGPU()
	return m, err
}

// A oneOf is a flag that takes one of a few words.
type oneOf[T ~string] struct {
	value   *T
	choices []string
}

func (o oneOf[T]) String() string { return string(*o.value) }
func (o oneOf[T]) Type() string   { return strings.Join(o.choices, "|") }

func (o oneOf[T]) Set(word string) error {
	if !slices.Contains(o.choices, word) {
		return fmt.Errorf("choose from %s", strings.Join(o.choices, ", "))
	}
	*o.value = T(word)
	return nil
}

// choiceFlag adds a flag that checks and completes its choices. The default is
// what value holds.
func choiceFlag[T ~string](c *cobra.Command, name string, value *T, usage string, choices ...T) {
	flag := oneOf[T]{value: value}
	for _, choice := range choices {
		flag.choices = append(flag.choices, string(choice))
	}
	c.Flags().Var(flag, name, usage)
	cobra.CheckErr(c.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(flag.choices, cobra.ShellCompDirectiveNoFileComp)))
}

// oneArgument accepts exactly one argument, and otherwise shows the usage.
func oneArgument(c *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("expected one argument, got %d; usage: %s", len(args), c.UseLine())
	}
	return nil
}

// onLog makes a command work on the log of its --out.
func onLog(c *cobra.Command, work logWork) *cobra.Command { return onOpened(c, runlog.Open, work) }

type logWork func(ctx context.Context, log *runlog.Log, args []string) error

func onOpened(c *cobra.Command, open func(context.Context, string) (*runlog.Log, error), work logWork) *cobra.Command {
	var out string
	outFlag(c, &out)
	c.RunE = func(c *cobra.Command, args []string) error {
		log, err := open(c.Context(), out)
		if err != nil {
			return err
		}
		defer log.Close()
		return work(c.Context(), log, args)
	}
	return c
}

// onResults is [onLog] for a command that shows results, and so must know which are stale.
func (a Program) onResults(c *cobra.Command, work logWork) *cobra.Command {
	return onOpened(c, runlog.OpenToShow, func(ctx context.Context, log *runlog.Log, args []string) error {
		a.markStale(ctx, c.ErrOrStderr(), log, printedTo(c)...)
		return work(ctx, log, args)
	})
}

// markStale only warns if it fails, since a log on a full disk can still be read.
func (a Program) markStale(ctx context.Context, stderr io.Writer, log *runlog.Log, printed ...fs.FileInfo) {
	if err := runs.MarkStale(context.WithoutCancel(ctx), log, a.Catalog, printed); err != nil {
		fmt.Fprintln(stderr, "ctrltext: the log cannot be told which results are stale:", err)
	}
}

// printedTo lists the files that a command's output is redirected to.
func printedTo(c *cobra.Command) (files []fs.FileInfo) {
	for _, w := range []io.Writer{c.OutOrStdout(), c.ErrOrStderr()} {
		if file, ok := w.(*os.File); ok {
			if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
				files = append(files, info)
			}
		}
	}
	return files
}

func outFlag(c *cobra.Command, dir *string) {
	c.Flags().StringVar(dir, "out", "out", "the folder of the log and the reports")
}

func setFlag(c *cobra.Command, overrides *[]string) {
	c.Flags().StringArrayVar(overrides, "set", nil, "`key=value`, for a key of the spec, a setting, or SYSTEM.setting")
}
