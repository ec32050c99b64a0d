package runs

import (
	"cmp"
	"slices"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Cost is what a step takes on one core. Its Time is zero if it is unknown.
type Cost struct {
	Time   time.Duration
	Memory int64
}

// usualMemory stands in for that of work which has neither been probed nor states its own.
const usualMemory = 256 << 20

type runCosts struct{ stage, fit, generate Cost }

func (p *Plan) likeness(r *run) runlog.Likeness {
	return runlog.Likeness{
		Method: r.Kind, Settings: string(r.entry.Settings), Data: r.Data,
		Precision: r.Precision, Device: r.device(), Kernel: p.Machine.Kernel.Name,
	}
}

// costsOf prefers what the log has measured of like runs to what a system states, and
// that to a probe.
func (p *Plan) costsOf(r *run, stored runlog.Inventory) runCosts {
	c, probed := p.probes.runs[p.likeness(r)]
	if !probed {
		c.stage.Memory, c.fit.Memory, c.generate.Memory = usualMemory, usualMemory, usualMemory
	}
	if r.ask(r.system(), &c.fit); r.stage != nil {
		r.ask(r.stage.work, &c.stage)
	}
	if r.device() == experiments.CUDA {
		// Probes and estimates are of the processor, so only their memory is a guide. A GPU takes more rows at once.
		onGPU := Cost{Memory: 3 * max(c.stage.Memory, c.fit.Memory)}
		if footprinter, ok := r.system().(experiments.GPUFootprinter); ok {
			onGPU.Memory = footprinter.GPUFootprint(r.table.size())
		}
		c = runCosts{onGPU, onGPU, onGPU}
	}
	if t, ok := stored.Timings[p.likeness(r)]; ok {
		c.stage.Time, c.fit.Time, c.generate.Time = t.Stage, t.Fit, t.Generate
	}
	return c
}

// needsProbe says whether a probe can be made, and could tell anything of a run's costs.
func (r *run) needsProbe() bool {
	_, states := r.system().(experiments.GPUFootprinter)
	return r.entry.Method.Probeable && (!states || r.device() == experiments.CPU)
}

// ask lets a run's system or stage state its cost.
func (r *run) ask(work any, cost *Cost) {
	if estimator, ok := work.(experiments.Estimator); ok {
		cost.Time = estimator.Estimate(r.table.size(), cmp.Or(r.Precision, experiments.Float32))
	}
	if footprinter, ok := work.(experiments.Footprinter); ok {
		cost.Memory = footprinter.Footprint(r.table.size())
	}
}

func sizeOf(data *corpus.Dataset) experiments.Size {
	words := map[string]bool{}
	var tokens, tuples int
	lengths := []int{0}
	for _, in := range data.Train {
		sentence := in.Sentence
		if data.Unanswered || data.Unpaired {
			sentence = in.Reference
		}
		tokens, tuples, lengths = tokens+len(sentence), tuples+len(in.Record), append(lengths, len(sentence))
		for _, word := range sentence {
			words[word] = true
		}
	}
	slices.Sort(lengths)
	n := float64(max(len(data.Train), 1))
	return experiments.Size{
		Train: len(data.Train), Dev: min(len(data.Dev), devSize), Test: len(data.Test),
		Words: len(words), SentenceLength: float64(tokens) / n, RecordLength: float64(tuples) / n,
		LongSentence: lengths[len(lengths)*999/1000],
	}
}

// Quote returns the calls that a step has yet to make, or nil if it is not one to make any.
func (s *Step) Quote() (*experiments.Usage, error) {
	a, ok := s.Action.(runAction)
	if !ok {
		return nil, nil
	}
	quoter, ok := a.run.system().(experiments.Quoter)
	if !ok {
		return nil, nil
	}
	usage, err := quoter.Quote(a.run.env(experiments.Resources{Dir: s.Dir}, &curves{}), InputsFor(a.run.entry.Method, a.run.instances()))
	return &usage, err
}
