package slurm

import (
	"cmp"
	"slices"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
)

// A bundle is the steps of one job. The first stands for them all.
type bundle []*runs.Step

func (b bundle) work() string { return b[0].Work() }

// needs names the work of other jobs that must be done first.
func (b bundle) needs() (works []string) {
	for _, t := range b {
		for _, need := range t.Needs {
			if need.Dir != t.Dir && !slices.Contains(works, need.Work()) {
				works = append(works, need.Work())
			}
		}
	}
	return works
}

// bundles groups steps by their folder. A trained judge needs no job, as the jobs
// that use it load it themselves.
func bundles(steps []*runs.Step) []bundle {
	var all []bundle
	index := map[string]int{}
	for _, t := range steps {
		if t.Kind == runs.PrepareJudge && runs.IsSealed(t.Dir) {
			continue
		}
		if _, ok := index[t.Dir]; !ok {
			index[t.Dir], all = len(all), append(all, nil)
		}
		b := &all[index[t.Dir]]
		if *b = append(*b, t); t.Kind == runs.RunSystem && (*b)[0].Kind == runs.ScoreRun {
			(*b)[0], (*b)[len(*b)-1] = t, (*b)[0]
		}
	}
	return all
}

// An arrayKind is what the jobs of one array have in common.
type arrayKind struct {
	wave   int
	device experiments.Device
}

// The waves, in the order of submission. Runs without a stage do not wait for any.
const (
	judgesWave = iota
	stagesWave
	unstagedWave
	stagedWave
)

func kindOf(b bundle) arrayKind {
	kind := arrayKind{unstagedWave, cmp.Or(b[0].Device, experiments.CPU)}
	switch {
	case b[0].Kind == runs.PrepareJudge:
		kind.wave = judgesWave
	case b[0].Kind == runs.BuildStage:
		kind.wave = stagesWave
	case slices.ContainsFunc(b[0].Needs, func(t *runs.Step) bool { return t.Kind == runs.BuildStage }):
		kind.wave = stagedWave
	}
	return kind
}

func (k arrayKind) compare(other arrayKind) int {
	return cmp.Or(cmp.Compare(k.wave, other.wave), cmp.Compare(k.device, other.device))
}
