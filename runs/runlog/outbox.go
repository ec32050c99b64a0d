package runlog

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/internal/whole"
)

func init() {
	for name, e := range map[string]entry{
		"started": started{}, "finished": finished{}, "stopped": stopped{}, "built": built{},
		"prepared": prepared{}, "scored": scored{}, "unscored": unscored{}, "ended": ended{},
	} {
		gob.RegisterName(name, e)
	}
}

// An Outbox stands in for the log in a job on another host. It keeps each entry
// as a numbered file in the job's folder. It is not safe for concurrent use.
type Outbox struct {
	Recorder
	dir     string
	entries []entry
}

// OpenOutbox goes on from what earlier attempts of the job have left.
func OpenOutbox(dir string) (*Outbox, error) {
	entries, err := readEntries(dir, 0)
	o := &Outbox{dir: dir, entries: entries}
	o.add = o.append
	return o, err
}

func entryPath(dir string, n int) string { return filepath.Join(dir, fmt.Sprintf("%d.gob", n)) }

func (o *Outbox) append(_ context.Context, e entry) error {
	encode := func(w io.Writer) error { return gob.NewEncoder(w).Encode(&e) }
	if err := whole.Write(entryPath(o.dir, len(o.entries)), 0o666, encode); err != nil {
		return err
	}
	o.entries = append(o.entries, e)
	return nil
}

// readEntries reads those from number first on.
func readEntries(dir string, first int) (entries []entry, _ error) {
	for {
		path := entryPath(dir, first+len(entries))
		encoded, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return entries, nil
		} else if err != nil {
			return nil, err
		}
		var e entry
		if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&e); err != nil {
			return nil, fmt.Errorf("%s is damaged; delete it, and its job is done again: %w", path, err)
		}
		entries = append(entries, e)
	}
}

// last returns the latest entry of a type that passes a test.
func last[E entry](o *Outbox, wanted func(E) bool) (none E, found bool) {
	for _, e := range slices.Backward(o.entries) {
		if e, ok := e.(E); ok && wanted(e) {
			return e, true
		}
	}
	return none, false
}

// IsDone is [Log.IsDone] for the job's own runs.
func (o *Outbox) IsDone(_ context.Context, id string) (bool, error) {
	_, done := last(o, func(f finished) bool { return f.Run == id })
	return done, nil
}

// Outputs is [Log.Outputs] for the job's own runs.
func (o *Outbox) Outputs(_ context.Context, id string) ([]corpus.Sentence, error) {
	f, _ := last(o, func(f finished) bool { return f.Run == id })
	return f.Result.Outputs, nil
}

// ScoreNames is [Log.ScoreNames] for the job's own scorings.
func (o *Outbox) ScoreNames(_ context.Context, scoring Scoring) ([]string, error) {
	s, _ := last(o, func(s scored) bool { return s.Scoring == scoring })
	return slices.Collect(maps.Keys(s.Scores)), nil
}

// End records that the job has done all that it can. The cause is empty unless
// some of its work failed.
func (o *Outbox) End(ctx context.Context, cause string) error { return o.add(ctx, ended{cause}) }

// Failure returns the cause that the job ended with, if any.
func (o *Outbox) Failure() string {
	e, _ := last(o, func(ended) bool { return true })
	return e.Cause
}

type ended struct{ Cause string }

// write leaves it to [Log.Collect], which knows the job.
func (ended) write(*batch) {}
