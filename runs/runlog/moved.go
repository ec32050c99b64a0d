package runlog

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// nearby returns the way from the output folder to a spec's file. A shipped spec has none.
func (l *Log) nearby(spec string) string {
	out, _ := filepath.Abs(l.dir) // Opening the log has shown that this works.
	way, _ := filepath.Rel(out, spec)
	return way
}

// FollowMoves finds the specs that were moved or copied together with the output folder,
// and points the paths of their runs and metrics to the new place.
func (l *Log) FollowMoves(ctx context.Context) error {
	type move struct{ experiment, from, to string }
	var (
		m     move
		moves []move
	)
	err := l.each(ctx, `SELECT name, spec, spec_nearby FROM experiments WHERE spec_nearby != ''`, nil, []any{&m.experiment, &m.from, &m.to}, func() {
		m.to, _ = filepath.Abs(filepath.Join(l.dir, m.to))
		if _, err := os.Stat(m.to); err == nil && !SameSpec(m.from, m.to) {
			moves = append(moves, m)
		}
	})
	if err != nil || len(moves) == 0 {
		return err
	}
	return l.transact(ctx, func(b *batch) {
		for _, m := range moves {
			if b.changes(`UPDATE experiments SET spec = ? WHERE (name, spec) = (?, ?)`, m.to, m.experiment, m.from) {
				from, to := openQuoted(filepath.Dir(m.from)), openQuoted(filepath.Dir(m.to))
				b.exec(`UPDATE runs SET settings = replace(replace(settings, ?1 || '/', ?2 || '/'), ?1 || '"', ?2 || '"')
					WHERE inputs != '' AND id IN (SELECT run FROM experiment_runs WHERE experiment = ?3)`, from, to, m.experiment)
				b.exec(`UPDATE experiment_datasets SET columns = replace(replace(columns, ?1 || '/', ?2 || '/'), ?1 || '"', ?2 || '"')
					WHERE experiment = ?3`, from, to, m.experiment)
			}
		}
	})
}

// openQuoted is how a JSON string that starts with a text begins.
func openQuoted(text string) string {
	quoted, _ := json.Marshal(text) // Strings always encode.
	return strings.TrimSuffix(string(quoted), `"`)
}

// SameSpec says whether two specs are the same shipped one, or the same file.
func SameSpec(a, b string) bool {
	if a == b || !filepath.IsAbs(a) || !filepath.IsAbs(b) {
		return a == b
	}
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
