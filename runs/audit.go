package runs

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/probe"
	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// probePairs is how many pairs each probe gets, so a share near 90% is known to about 3 points.
const probePairs = 100

var probesOf sync.Map // by the hash of the data

func pairsFor(data *corpus.Dataset) []probe.Pairs {
	pairs, _ := probesOf.LoadOrStore(data.Hash, sync.OnceValue(func() []probe.Pairs {
		return probe.From(data, probe.ForAudit).Pairs(data.Test, probePairs)
	}))
	return pairs.(func() []probe.Pairs)()
}

// audit is made once for a log's judge. A metric that fails on the probes has none, and may still score the systems.
func (j *Judge) audit(ctx context.Context) []runlog.Probed {
	if len(j.metric.Needs.Controls) > 0 {
		return nil
	}
	path := filepath.Join(j.kept, fmt.Sprintf("probes-%.20s.gob", corpus.HashOf(j.signature())))
	probed, err := whole.ReadGob[[]runlog.Probed](path)
	if err == nil {
		return probed
	}
	if err = Guard(func() (err error) {
		probed, err = j.probe(ctx)
		return cmp.Or(err, ctx.Err())
	}); err == nil {
		err = whole.WriteGob(path, probed)
	}
	if err != nil {
		note(j.kept, "the audit failed: %v", err)
	}
	return probed
}

// probe finds how each score answers to damage in the human sentences.
func (j *Judge) probe(ctx context.Context) (probed []runlog.Probed, _ error) {
	// All sentences are scored at once, and each intact one only once.
	var instances []corpus.Instance
	var sentences []corpus.Sentence
	intactAt, all := map[string]int{}, pairsFor(j.data.Whole())
	for _, p := range all {
		instances, sentences = append(instances, p.Instances...), append(sentences, p.Damaged...)
	}
	for _, p := range all {
		for i, in := range p.Instances {
			if _, ok := intactAt[in.ID]; !ok {
				intactAt[in.ID], instances, sentences = len(instances), append(instances, in), append(sentences, p.Intact[i])
			}
		}
	}
	if len(all) == 0 {
		return nil, nil
	}
	a, err := j.AssessAll(ctx, Read(human.Method, j.data, instances, sentences))
	if err != nil {
		return nil, err
	}
	damaged := a.Verdicts
	for _, p := range all {
		for _, score := range j.metric.Scores {
			result := runlog.Probed{Probe: p.Probe, Score: score.Name, Pairs: len(p.Instances)}
			for i, in := range p.Instances {
				fall := score.Value(a.Verdicts[intactAt[in.ID]].Stats) - score.Value(damaged[i].Stats)
				if fall > 0 && !score.LowerIsBetter || fall < 0 && score.LowerIsBetter {
					result.Noticed++
				}
			}
			probed = append(probed, result)
		}
		damaged = damaged[len(p.Instances):]
	}
	return probed, nil
}
