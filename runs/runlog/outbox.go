package runlog

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/whole"
)

func init() {
	for name, e := range map[string]Entry{
		"started": Started{}, "finished": Finished{}, "stopped": Stopped{}, "built": Built{},
		"prepared": Prepared{}, "scored": scored{}, "unscored": Unscored{}, "disputed": Disputed{}, "ended": ended{},
	} {
		gob.RegisterName(name, e)
	}
}

// An Outbox stands in for the log in a job on another host. It keeps each entry
// as a numbered file in the job's folder. It is not safe for concurrent use.
type Outbox struct {
	dir     string
	entries []Entry
}

// OpenOutbox goes on from what earlier attempts of the job have left.
func OpenOutbox(dir string) (*Outbox, error) {
	entries, err := readEntries(dir, 0)
	return &Outbox{dir, entries}, err
}

func entryPath(dir string, n int) string { return filepath.Join(dir, fmt.Sprintf("%d.gob", n)) }

// Add keeps an entry for the log to collect.
func (o *Outbox) Add(_ context.Context, e Entry) error {
	if err := whole.WriteGob(entryPath(o.dir, len(o.entries)), e); err != nil {
		return err
	}
	o.entries = append(o.entries, e)
	return nil
}

// readEntries reads those from number first on.
func readEntries(dir string, first int) (entries []Entry, _ error) {
	for {
		e, err := whole.ReadGob[Entry](entryPath(dir, first+len(entries)))
		if errors.Is(err, fs.ErrNotExist) {
			return entries, nil
		} else if err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
}

// last returns the latest entry of a type that passes a test.
func last[E Entry](o *Outbox, wanted func(E) bool) (none E, found bool) {
	for _, e := range slices.Backward(o.entries) {
		if e, ok := e.(E); ok && wanted(e) {
			return e, true
		}
	}
	return none, false
}

// IsDone is [Log.IsDone] for the job's own runs.
func (o *Outbox) IsDone(_ context.Context, id string) (bool, error) {
	_, done := last(o, func(f Finished) bool { return f.Run == id })
	return done, nil
}

// Outputs is [Log.Outputs] for the job's own runs.
func (o *Outbox) Outputs(_ context.Context, id string) ([]corpus.Sentence, error) {
	f, _ := last(o, func(f Finished) bool { return f.Run == id })
	return f.Result.Outputs, nil
}

// ScoreNames is [Log.ScoreNames] for the job's own scorings.
func (o *Outbox) ScoreNames(_ context.Context, scoring Scoring, signature string) ([]string, error) {
	s, _ := last(o, func(s scored) bool { return s.Scoring == scoring && s.Signature == signature })
	return slices.Collect(maps.Keys(s.Scores)), nil
}

// End records that the job has done all that it can. The cause is empty unless
// some of its work failed.
func (o *Outbox) End(ctx context.Context, cause string) error { return o.Add(ctx, ended{cause}) }

// Failure returns the cause that the job ended with, if any.
func (o *Outbox) Failure() string {
	e, _ := last(o, func(ended) bool { return true })
	return e.Cause
}

// IsEmptyHanded reports whether the job has ended well with nothing to log, as a judge's does if its model cannot be had.
func (o *Outbox) IsEmptyHanded() bool { return len(o.entries) == 1 && o.entries[0] == Entry(ended{}) }

type ended struct{ Cause string }

// write leaves it to [Log.Collect], which knows the job.
func (ended) write(*batch) {}
