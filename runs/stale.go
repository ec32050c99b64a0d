package runs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// MarkStale compares the files of finished runs with what they held then, and logs which runs
// are stale. Files that are not here at all, as on another machine, say nothing.
func MarkStale(ctx context.Context, log *runlog.Log, catalog spec.Catalog) error {
	if err := log.FollowMoves(ctx); err != nil {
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

func seedOf(seed *uint64) uint64 {
	if seed == nil {
		return 0
	}
	return *seed
}
