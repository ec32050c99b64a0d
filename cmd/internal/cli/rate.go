package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/reports/render"
	"github.com/ctrltext/ctrltext/reports/study"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

func (a Program) rateCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "rate",
		Short: "Run an experiment's human evaluation",
		Long: "Run the human evaluation that a spec declares as its \"study\".\n\n" +
			"The first serve or export freezes the study's sentences. Answers go to the log, and the report shows them.",
		Example: "  ctrltext rate serve reproduce\n  ctrltext report reproduce",
		Args:    cobra.NoArgs,
		RunE:    func(c *cobra.Command, _ []string) error { return c.Help() },
	}
	c.AddCommand(a.rateServeCommand(), a.rateStatusCommand(), a.rateExportCommand(), a.rateImportCommand(), a.rateExcludeCommand(), a.rateRenewCommand(),
		a.rateModelCommand())
	return c
}

type studyOpener func(ctx context.Context, log *runlog.Log, experiment string) (*study.Study, error)

// onStudy makes a command work on the study that its first argument names. Then it
// says how far rating has got, and brings the report's page up to date.
func (a Program) onStudy(c *cobra.Command, open studyOpener, work func(s *study.Study, args []string) error) *cobra.Command {
	return onLog(c, func(ctx context.Context, log *runlog.Log, args []string) error {
		ctx = context.WithoutCancel(ctx)
		a.markStale(ctx, c.ErrOrStderr(), log) // A study freezes no stale sentences.
		s, err := open(ctx, log, args[0])
		if err == nil {
			err = work(s, args[1:])
		}
		if err != nil {
			return err
		}
		progress, err := s.Progress(ctx)
		if err != nil {
			return err
		}
		c.PrintErrln(progress)
		_, err = newPublisher(ctx, log, args[0]).refresh(ctx)
		return err
	})
}

func beginStudy(ctx context.Context, log *runlog.Log, experiment string) (*study.Study, error) {
	s, err := study.Open(ctx, log, experiment)
	if errors.Is(err, study.ErrNotBegun) {
		return study.Freeze(ctx, log, experiment)
	}
	return s, err
}

func (a Program) rateServeCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "serve NAME",
		Short:   "Serve the rating page, and print each rater's link",
		Example: "  ctrltext rate serve reproduce\n  ctrltext rate serve reproduce --rater ann,bob,eve --listen :8377",
		Args:    oneArgument,
	}
	address := c.Flags().String("listen", "127.0.0.1:8377", "`host:port` to listen on; with no host, other machines can connect")
	names := c.Flags().StringSlice("rater", nil, "`names` to add links for (default: rater-1 and so on, as many as a question needs)")
	return a.onStudy(c, beginStudy, func(s *study.Study, _ []string) error {
		listener, err := net.Listen("tcp", *address)
		if err != nil {
			return fmt.Errorf("%w; choose another host:port with --listen", err)
		}
		defer listener.Close()
		raters, err := s.Invite(c.Context(), *names)
		if err != nil {
			return err
		}
		host, err := hostOf(listener.Addr().(*net.TCPAddr))
		if err != nil {
			return err
		}
		for _, rater := range raters {
			fmt.Fprintf(c.OutOrStdout(), "%s\thttp://%s%s\n", rater.Name, host, study.Link(rater))
		}
		c.PrintErrln("Send each rater their own link. Ctrl-C stops the server; answers are kept, and the links work again when it restarts.")
		c.PrintErrln(`"ctrltext rate status" says how far each has got.`)
		server := http.Server{Handler: s.Handler(raters), ReadTimeout: time.Minute}
		context.AfterFunc(c.Context(), func() { _ = server.Close() })
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
}

func (a Program) rateStatusCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "status NAME",
		Short:   "Show how many questions each rater has answered, and has left",
		Example: "  ctrltext rate status reproduce",
		Args:    oneArgument,
	}
	return a.onStudy(c, study.Open, func(s *study.Study, _ []string) error {
		raters, err := s.Raters(c.Context())
		if err != nil {
			return err
		}
		return render.WriteGrid(c.OutOrStdout(), raters)
	})
}

// hostOf returns the host and port at which raters reach a listener.
func hostOf(address *net.TCPAddr) (string, error) {
	if !address.IP.IsUnspecified() {
		return address.String(), nil
	}
	name, err := os.Hostname()
	return net.JoinHostPort(name, strconv.Itoa(address.Port)), err
}

func (a Program) rateExportCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "export NAME",
		Short:   "Print the questions that still need raters, as blind CSV",
		Example: "  ctrltext rate export reproduce > batch.csv\n  ctrltext rate export reproduce --rater ann > ann.csv",
		Args:    oneArgument,
	}
	rater := c.Flags().String("rater", "", "write this rater's sheet, in their own order and with their answers so far")
	answers := c.Flags().Bool("answers", false, "write every rater's answers instead")
	c.MarkFlagsMutuallyExclusive("rater", "answers")
	return a.onStudy(c, beginStudy, func(s *study.Study, _ []string) error {
		if *answers {
			return s.ExportAnswers(c.Context(), c.OutOrStdout())
		}
		return s.Export(c.Context(), c.OutOrStdout(), *rater)
	})
}

func (a Program) rateImportCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "import NAME FILE...",
		Short:   "Store the answers in exported CSV files, all or none",
		Example: "  ctrltext rate import reproduce ann.csv bob.csv\n  ctrltext rate import reproduce batch.csv --rater eve",
		Args:    nameAnd("a file"),
	}
	var options study.ImportOptions
	c.Flags().StringVar(&options.Rater, "rater", "", "who answered the rows that name nobody")
	c.Flags().BoolVar(&options.Replace, "replace", false, "let rows correct answers that the log already has")
	return a.onStudy(c, study.Open, func(s *study.Study, paths []string) error {
		n, err := s.Import(c.Context(), paths, options)
		if err == nil {
			_, err = fmt.Fprintln(c.OutOrStdout(), n)
		}
		return err
	})
}

// nameAnd wants an experiment's name, and at least one of something.
func nameAnd(what string) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		if len(args) < 2 {
			return fmt.Errorf("expected an experiment's name and %s; usage: %s", what, c.UseLine())
		}
		return nil
	}
}

func (a Program) rateExcludeCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "exclude NAME RATER...",
		Short:   "Leave raters out of the figures, and keep their answers in the log",
		Example: "  ctrltext rate exclude reproduce eve\n  ctrltext rate exclude reproduce eve --undo",
		Args:    nameAnd("a rater"),
	}
	undo := c.Flags().Bool("undo", false, "let their answers count again")
	return a.onStudy(c, study.Open, func(s *study.Study, raters []string) error { return s.Exclude(c.Context(), raters, *undo) })
}

func (a Program) rateRenewCommand() *cobra.Command {
	return a.onStudy(&cobra.Command{
		Use:   "renew NAME",
		Short: "Freeze the study anew, from the latest spec and outputs",
		Long: "Freeze the study anew, from the latest spec and outputs.\n\n" +
			"Answers still count where a question is the same. The others leave the report, and stay in the log.",
		Example: "  ctrltext rate renew reproduce",
		Args:    oneArgument,
	}, study.Freeze, func(*study.Study, []string) error { return nil })
}
