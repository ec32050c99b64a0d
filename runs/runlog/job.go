package runlog

import (
	"context"
	"path/filepath"
	"strings"
)

// A Job is the latest Slurm job for some work.
type Job struct {
	// Work names the folder of the run, stage or judge.
	Work string
	ID   string
	// Cluster is empty unless the job was sent to one by name.
	Cluster string
	// Dir is the job's own folder, within the output folder.
	Dir string
	// State is Slurm's, as it was last seen.
	State string
	// Ended says that the job has done all that it could, and that all is collected.
	Ended bool
	Error string

	collected int
}

// Array is the id of the job's array.
func (j Job) Array() string {
	array, _, _ := strings.Cut(j.ID, "_")
	return array
}

// SaveJobs records jobs that have been submitted.
func (l *Log) SaveJobs(ctx context.Context, jobs []Job) error {
	return l.transact(ctx, func(b *batch) {
		for _, j := range jobs {
			b.exec(`REPLACE INTO jobs (work, id, dir, state) VALUES (?, ?, ?, ?)`, j.Work, strings.TrimSuffix(j.ID+";"+j.Cluster, ";"), j.Dir, j.State)
		}
	})
}

// UpdateJobs records the jobs' states.
func (l *Log) UpdateJobs(ctx context.Context, jobs []Job) error {
	return l.transact(ctx, func(b *batch) {
		for _, j := range jobs {
			b.exec(`UPDATE jobs SET state = ? WHERE (work, dir) = (?, ?)`, j.State, j.Work, j.Dir)
		}
	})
}

// Jobs returns the jobs by their work.
func (l *Log) Jobs(ctx context.Context) (map[string]Job, error) {
	var j Job
	jobs := map[string]Job{}
	err := l.each(ctx, `SELECT work, id, dir, state, ended, error, collected FROM jobs`, nil,
		[]any{&j.Work, &j.ID, &j.Dir, &j.State, &j.Ended, &j.Error, &j.collected}, func() {
			j.ID, j.Cluster, _ = strings.Cut(j.ID, ";") // as sbatch writes them
			jobs[j.Work] = j
		})
	return jobs, err
}

// Collect brings the log up to date with what jobs have left in their outboxes,
// and with the processes that have died. Opening a log does so too.
func (l *Log) Collect(ctx context.Context) error {
	jobs, err := l.Jobs(ctx)
	if err != nil {
		return err
	}
	for _, j := range jobs {
		if !j.Ended {
			if err := l.collect(ctx, j); err != nil {
				return err
			}
		}
	}
	return l.markAbandoned(ctx)
}

func (l *Log) collect(ctx context.Context, j Job) error {
	entries, err := readEntries(filepath.Join(l.dir, j.Dir), j.collected)
	if len(entries) == 0 {
		return err
	}
	end, isEnd := entries[len(entries)-1].(ended)
	return l.transact(ctx, func(b *batch) {
		// Nothing changes if another process has collected them meanwhile.
		if b.changes(`UPDATE jobs SET collected = collected + ?, ended = ?, error = ? WHERE (work, dir, collected) = (?, ?, ?)`,
			len(entries), isEnd, end.Cause, j.Work, j.Dir, j.collected) {
			for _, e := range entries {
				e.write(b)
			}
		}
	})
}
