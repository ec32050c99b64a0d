package runs

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/statistics"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A formerFileUser can list the files that the first release took it to depend on.
type formerFileUser interface {
	FormerFiles() ([]string, error)
}

// wasReleasedAs says whether a run that has no recipe, as those of the first release, is this one.
// Its id is worked out as it was then. Files that did not count then must be older than the run.
func (r *run) wasReleasedAs(k runlog.Known) bool {
	then := r.identity
	then.Settings, then.Kernel, then.Precision = r.entry.Settings, k.Kernel, k.Precision
	if r.files == nil {
		return then.id() == k.ID
	}
	roots, err := r.formerFiles()
	hash, counted := sha256.New(), map[string]bool{}
	for _, root := range roots {
		err = errors.Join(err, walk(root, ".", func(name string, info fs.FileInfo) error {
			counted[filepath.Join(root, name)] = true
			fmt.Fprintf(hash, "%q %d\n", name, info.Size())
			return copyFile(hash, filepath.Join(root, name))
		}))
	}
	if then.Files = hex.EncodeToString(hash.Sum(nil)); err != nil || then.id() != k.ID {
		return false
	}
	started, _ := time.Parse(time.DateTime, k.Started)
	for _, path := range r.files.paths {
		if info, err := os.Stat(path); err != nil || !counted[path] && !info.ModTime().Before(started) {
			return false
		}
	}
	return true
}

func (r *run) formerFiles() ([]string, error) {
	switch user := r.system().(type) {
	case formerFileUser:
		return user.FormerFiles()
	case experiments.FileUser:
		return user.Files(r.table.data.Name, seedOf(r.Seed))
	}
	return nil, nil
}

// adopt does for the release's finished runs what is now done when a run ends: it seals
// their fits, resamples their scores by subject, and reads their outputs.
// The scores of any that were not tokens, or hold decimals that
// the extractor passed over, are dropped, to be made again.
func (p *Plan) adopt(ctx context.Context, log *runlog.Log) error {
	for _, k := range p.known {
		t := slices.IndexFunc(p.tables, func(t *table) bool { return t.data.Hash == k.Data })
		if k.IsRead || !k.State.HasOutputs() || t < 0 {
			continue
		}
		data, method, dir := p.tables[t].data, p.methodOf(k), runlog.WorkDir(log.Dir(), k.Work)
		if Exists(dir) && !isRetraining(dir) && !IsSealed(dir) {
			if err := seal(dir); err != nil {
				return err
			}
		}
		resamplings, err := p.resample(ctx, log, k.ID, data)
		if err != nil {
			return err
		}
		reading := runlog.Read{Run: k.ID, Resamplings: resamplings}
		if !method.Tokenized {
			outputs, err := log.Outputs(ctx, k.ID)
			if err != nil {
				return err
			}
			reading.Misfit = text.Misfit(InputsFor(method, data.Test), outputs)
			reading.Differently = !slices.EqualFunc(outputs, Read(method, data, data.Test, outputs).tokens(), slices.Equal) ||
				slices.ContainsFunc(slices.Concat(outputs...), func(token string) bool { return corpus.IsQuantity(token) && !corpus.IsNumber(token) })
		}
		if err := log.Add(ctx, reading); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) resample(ctx context.Context, log *runlog.Log, run string, data *corpus.Dataset) (all []runlog.Resampling, _ error) {
	stored, err := log.Stats(ctx, run)
	for _, s := range stored {
		m := slices.IndexFunc(p.catalog.Metrics, func(m experiments.Metric) bool { return m.Name == s.Metric && m.Version == s.Version })
		if m < 0 || err != nil {
			continue
		}
		sums, whole := statistics.Resample(data.Task.BySubject(s.Stats, data.Test)), make([]float64, len(s.Stats[0]))
		for _, stats := range s.Stats {
			floats.Add(whole, stats)
		}
		for _, score := range p.catalog.Metrics[m].Scores {
			all = append(all, runlog.Resampling{Signature: s.Signature, Score: score.Name, Resampled: values(score, sums, score.Value(whole))})
		}
	}
	return all, err
}
