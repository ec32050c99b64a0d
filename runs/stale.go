package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A disowner can be told that some files near it are the harness's own outputs.
type disowner interface{ Disown(printed []fs.FileInfo) }

// Disown keeps the files that a command prints to, such as a saved report, from being taken for inputs.
func (p *Plan) Disown(printed []fs.FileInfo) {
	for _, t := range p.tables {
		for _, row := range t.rows {
			if row.contest == nil {
				disown(row.runs[0].system(), printed)
			}
			for _, point := range row.entry.Points {
				disown(point.New(), printed)
			}
		}
	}
}

func disown(system experiments.System, printed []fs.FileInfo) {
	if d, ok := system.(disowner); ok && len(printed) > 0 {
		d.Disown(printed)
	}
}

// MarkStale compares the files of finished runs with what they held then, and logs which runs
// are stale. Files that are not here at all, as on another machine, say nothing, and
// neither do those that the command prints to.
func MarkStale(ctx context.Context, log *runlog.Log, catalog spec.Catalog, printed []fs.FileInfo) error {
	if err := cmp.Or(log.FollowMoves(ctx), log.FollowMetrics(ctx, catalog)); err != nil {
		return err
	}
	known, err := log.Readers(ctx)
	if err != nil {
		return err
	}
	files, changes := newReader(), runlog.Changes{}
	for _, k := range known {
		if k.System == "" || !k.State.HasOutputs() {
			continue
		}
		method, err := catalog.Method(k.Method)
		if err != nil {
			continue
		}
		system := method.New()
		if json.Unmarshal(k.Settings, system) != nil {
			continue
		}
		if files.readings[string(k.Settings)] == nil {
			disown(system, printed)
		}
		files.trust(k.Inputs)
		now, _ := files.read(system, k.Settings, k.Dataset, seedOf(k.Seed))
		if now == nil || !slices.ContainsFunc(k.Inputs.Files, func(f runlog.File) bool { return now.paths[f.Name] != "" }) {
			continue
		}
		if change := now.changeSince(k.Inputs); change != k.Changed {
			changes[k.ID] = change
		}
	}
	if len(changes) == 0 {
		return nil
	}
	if err := log.Add(ctx, changes); err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(slices.Max(slices.Collect(maps.Values(changes))), "files are again as they were"), err)
	}
	return nil
}

// editedFile names a file that has been edited since the run was planned, if any has. The
// outputs may then be of either version, so undoing the edit must not make them current.
func (r *run) editedFile() string {
	if r.files == nil {
		return ""
	}
	files := newReader()
	files.trust(r.files.Inputs)
	now, _ := files.read(r.system(), r.entry.Settings, r.table.data.Name, seedOf(r.Seed))
	if now == nil {
		return ""
	}
	had := sumsOf(r.files.Inputs)
	for _, f := range now.Files {
		if r.files.paths[f.Name] != "" && !had[runlog.File{Name: f.Name, Sum: f.Sum}] {
			return now.paths[f.Name]
		}
	}
	return ""
}

func seedOf(seed *uint64) uint64 {
	if seed == nil {
		return 0
	}
	return *seed
}
