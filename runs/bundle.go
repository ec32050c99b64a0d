package runs

import (
	"cmp"
	"slices"

	"github.com/ctrltext/ctrltext/experiments"
)

// A bundle is the tasks of one job. The first stands for them all.
type bundle []*Task

func (b bundle) work() string { return b[0].work() }

// needs names the work of other jobs that must be done first.
func (b bundle) needs() (works []string) {
	for _, t := range b {
		for _, need := range t.needs {
			if need.dir != t.dir && !slices.Contains(works, need.work()) {
				works = append(works, need.work())
			}
		}
	}
	return works
}

// bundles groups tasks by their folder. A trained judge needs no job, as the jobs
// that use it load it themselves.
func bundles(tasks []*Task) []bundle {
	var all []bundle
	index := map[string]int{}
	for _, t := range tasks {
		if t.Kind == PrepareJudge && isSealed(t.dir) {
			continue
		}
		if _, ok := index[t.dir]; !ok {
			index[t.dir], all = len(all), append(all, nil)
		}
		b := &all[index[t.dir]]
		if *b = append(*b, t); t.Kind == RunSystem && (*b)[0].Kind == ScoreRun {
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
	kind := arrayKind{unstagedWave, cmp.Or(b[0].device, experiments.CPU)}
	switch {
	case b[0].Kind == PrepareJudge:
		kind.wave = judgesWave
	case b[0].Kind == BuildStage:
		kind.wave = stagesWave
	case slices.ContainsFunc(b[0].needs, func(t *Task) bool { return t.Kind == BuildStage }):
		kind.wave = stagedWave
	}
	return kind
}

func (k arrayKind) compare(other arrayKind) int {
	return cmp.Or(cmp.Compare(k.wave, other.wave), cmp.Compare(k.device, other.device))
}
