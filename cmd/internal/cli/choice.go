package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/cmd/internal/progress"
	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/local"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A runChoice is how a command line names one run of the log.
type runChoice struct {
	out, experiment, dataset, system, level string
	seed                                    uint64
	device                                  experiments.Device
	vectors                                 string
	given                                   func(flag string) bool
}

func (c *runChoice) addFlags(command *cobra.Command) {
	outFlag(command, &c.out)
	flags := command.Flags()
	c.given = flags.Changed
	flags.StringVar(&c.system, "system", "", "the row of the experiment's table")
	flags.StringVar(&c.dataset, "dataset", "", "the dataset, or folder, that it learnt from (default: the experiment's only one)")
	flags.Uint64Var(&c.seed, "seed", 0, "the run's seed (default: the first that has finished)")
	flags.StringVar(&c.vectors, "vectors", "", "the `file` of word vectors, if the experiment's spec names one")
}

// findRun finds a finished run that can write again.
func (a Program) findRun(ctx context.Context, stderr io.Writer, choice runChoice) (runs.Finished, error) {
	log, err := runlog.Open(ctx, choice.out)
	if err != nil {
		return runs.Finished{}, err
	}
	defer log.Close()
	f, err := a.findLogged(ctx, stderr, log, choice)
	if err != nil {
		return f, err
	}
	if f.Method.ReadyMade {
		return f, fmt.Errorf("%s holds ready-made sentences, and can write no others", choice.system)
	}
	if f.Run.State == runlog.Stale {
		fmt.Fprintf(stderr, "%s is stale, so these sentences may not be like those that were scored: %s\n", choice.system, cmp.Or(f.Run.Changed, f.Run.Disputed))
	}
	err = a.equip(&f, stderr, choice.device)
	return f, err
}

// equip gives a finished run what it needs to write, or to be done again, on this host.
func (a Program) equip(f *runs.Finished, stderr io.Writer, device experiments.Device) error {
	machine, machineErr := a.machine(device)
	cache, cacheErr := cacheDir()
	f.Machine, f.Cache, f.Catalog = machine, cache, a.Catalog
	f.Tell = func(message string) { fmt.Fprintln(stderr, message) }
	f.Execute = func(ctx context.Context, log runs.Store, steps []*runs.Step) error {
		defer collectGarbageSooner(machine.Device)()
		display := progress.New(stderr)
		defer display.Close()
		return local.Executor{Log: log, Machine: machine, Limits: local.LimitsOn(machine, 0, 0), Watcher: progress.NewWatcher(display, steps)}.Execute(ctx, steps)
	}
	return cmp.Or(machineErr, cacheErr)
}

// findLogged finds a finished run, and loads the data that it learnt from.
func (a Program) findLogged(ctx context.Context, stderr io.Writer, log *runlog.Log, choice runChoice) (f runs.Finished, err error) {
	f.Out, f.Name = choice.out, choice.system
	a.markStale(ctx, stderr, log)
	experiment, err := log.Experiment(ctx, choice.experiment)
	if err != nil {
		return f, err
	}
	var table runlog.Table
	if table, f.Data, err = a.findTable(ctx, stderr, log, choice, experiment.Tables); err != nil {
		return f, err
	}
	if err := f.Data.CheckControl(corpus.Control(choice.level)); err != nil {
		return f, fmt.Errorf("--level: %w", err)
	}
	// Where each input asks for its own level, one row serves them all.
	if family, _, _ := strings.Cut(choice.system, "/"); choice.level != "" {
		choice.system = family + "/" + choice.level
		if _, err := choice.row(table); err != nil && f.Data.OwnControls {
			choice.system = family
		}
	}
	row, err := choice.row(table)
	if err != nil {
		return f, err
	}
	if f.Run, err = choice.run(row); err != nil {
		return f, err
	}
	if f.Outputs, err = log.Outputs(ctx, f.Run.ID); err != nil {
		return f, err
	}
	// The files of a spec's own metric may not be here.
	f.Columns = reports.Filter(table.Columns, func(c runlog.Column) bool { _, err := c.In(a.Catalog); return err == nil })
	f.Method, err = a.Method(f.Run.Method)
	f.Method.NeedsReferenceRecord = row.NeedsReferenceRecord
	return f, cmp.Or(err, supply(ctx, f.Data, f.Method.Needs))
}

func (a Program) findTable(ctx context.Context, stderr io.Writer, log *runlog.Log, c runChoice, tables []runlog.Table) (runlog.Table, *corpus.Dataset, error) {
	var names []string
	for _, t := range tables {
		names = append(names, t.Dataset)
	}
	hint := fmt.Sprintf("%s has %s; give --dataset, with a local one's folder", c.experiment, strings.Join(names, ", "))
	if c.dataset == "" {
		if len(names) > 1 {
			return runlog.Table{}, nil, fmt.Errorf("which dataset? %s", hint)
		}
		c.dataset = names[0]
	}
	datasets, err := a.loadDatasets(ctx, stderr, c.dataset)
	if err != nil {
		return runlog.Table{}, nil, fmt.Errorf("%w (%s)", err, hint)
	}
	data := datasets[0]
	if c.vectors != "" {
		vectors, err := format.ReadVectors(c.vectors)
		if err != nil {
			return runlog.Table{}, nil, err
		}
		data = data.WithVectors(vectors)
	}
	i := slices.Index(names, data.Name)
	if i < 0 {
		return runlog.Table{}, nil, fmt.Errorf("nothing has learnt from %s: %s", data.Name, hint)
	}
	size, err := log.TestSize(ctx, tables[i].Hash)
	if data = data.Sampled(size); err == nil && tables[i].Hash != data.Hash {
		return runlog.Table{}, nil, fmt.Errorf("%s is not the data that %s learnt from; if the spec has word vectors, give --vectors, and if the data has changed, run the spec again", c.dataset, c.experiment)
	}
	return tables[i], data, err
}

func (c runChoice) row(table runlog.Table) (runlog.Row, error) {
	var names []string
	for _, row := range table.Rows {
		switch row.System {
		case spec.Human:
		case c.system:
			return row, nil
		default:
			names = append(names, row.System)
		}
	}
	return runlog.Row{}, fmt.Errorf("--system is %q; choose from %s", c.system, strings.Join(names, ", "))
}

func (c runChoice) run(row runlog.Row) (*runlog.Run, error) {
	var states []string
	for _, run := range row.Runs {
		if run.State.HasOutputs() && (!c.given("seed") || run.Seed == nil || *run.Seed == c.seed) {
			return run, nil
		}
		state := "its run"
		if run.Seed != nil {
			state = fmt.Sprintf("seed %d", *run.Seed)
		}
		states = append(states, fmt.Sprintf("%s is %s", state, run.State))
	}
	return nil, fmt.Errorf("%s has no such finished run: %s", row.System, strings.Join(states, ", "))
}
