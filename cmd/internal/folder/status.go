package folder

import (
	"cmp"

	"github.com/ctrltext/ctrltext/runs"
	"github.com/ctrltext/ctrltext/runs/runlog"
	"github.com/ctrltext/ctrltext/runs/slurm"
)

// The states that a [Status] adds to those of the log.
const (
	Queued   runlog.State = "queued"
	Unscored runlog.State = "unscored"
)

// A Status says how far a run has got. It is done only once it has all its scores.
type Status struct {
	Experiment string       `json:"experiment"`
	Dataset    string       `json:"dataset"`
	System     string       `json:"system"`
	Seed       *uint64      `json:"seed"`
	Run        string       `json:"run"`
	State      runlog.State `json:"state"`
	Reason     string       `json:"reason,omitempty"`
	// Log is the file that tells more.
	Log string `json:"log,omitempty"`
}

// StatusOf adds what is known of the run's latest Slurm job, which may be none.
func StatusOf(out string, run runlog.Standing, job runlog.Job) Status {
	s := Status{run.Experiment, run.Dataset, run.System, run.Seed, run.Run, run.State, run.Error, ""}
	switch {
	case run.State != runlog.Done:
	case run.Error != "":
		s.State = runlog.Failed
	case run.Unscored > 0:
		s.State = Unscored
	}
	if diary := runs.DiaryOf(runlog.WorkDir(out, run.Work)); run.State != runlog.Planned && runs.Exists(diary) {
		s.Log = diary
	}
	if job.ID == "" || s.State == runlog.Done {
		return s
	}
	switch {
	case job.State == slurm.Running && !job.Ended:
		s.State, s.Reason = runlog.Running, slurm.Describe(job)
	case slurm.IsQueued(job):
		s.State, s.Reason = Queued, slurm.Describe(job)
	case s.State == runlog.Running || s.State == runlog.Failed && !job.Ended || job.Ended && job.Error == "":
		return s // A later attempt has more to say.
	case job.Ended:
		s.State, s.Reason = runlog.Failed, cmp.Or(s.Reason, job.Error)
	default:
		s.State, s.Reason = runlog.Interrupted, slurm.Describe(job)
	}
	if log := slurm.JobLog(out, job); runs.Exists(log) {
		s.Log = log
	}
	return s
}
