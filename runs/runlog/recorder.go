package runlog

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
)

// A Recorder takes what work gives. A [Log] stores each entry at once, and an
// [Outbox] keeps it for the log to collect.
type Recorder struct {
	add func(context.Context, entry) error
}

// An entry is one change to the log, which is made whole or not at all. None
// undoes a result, so entries may come twice or late.
type entry interface{ write(*batch) }

// StartRun marks a run as running. The caller must hold the [Lock] of its
// [WorkDir] until it has ended the run.
func (r Recorder) StartRun(ctx context.Context, id string, origin Origin) error {
	return r.add(ctx, started{id, origin})
}

type started struct {
	Run    string
	Origin Origin
}

func (s started) write(b *batch) {
	b.exec(`UPDATE runs SET state = 'running', error = '', build = ?, machine = ?, started = datetime() WHERE id = ? AND state != 'done'`,
		s.Origin.Build, string(s.Origin.Machine), s.Run)
}

// FinishRun stores a result and marks the run as done, both or neither.
func (r Recorder) FinishRun(ctx context.Context, id string, result Result) error {
	return r.add(ctx, finished{id, result})
}

type finished struct {
	Run    string
	Result Result
}

func (f finished) write(b *batch) {
	if !b.changes(`UPDATE runs SET state = 'done', error = '', fit_seconds = ?, generate_seconds = ? WHERE id = ? AND state != 'done'`,
		f.Result.Fit.Seconds(), f.Result.Generate.Seconds(), f.Run) {
		return
	}
	for i, sentence := range f.Result.Outputs {
		b.exec(`INSERT INTO outputs VALUES (?, ?, ?)`, f.Run, i, sentence.String())
	}
	b.replaceCurves(f.Run, f.Result.Curves)
}

// StopRun records that a run has failed or was interrupted, with the curves that
// may show why.
func (r Recorder) StopRun(ctx context.Context, id string, state State, cause string, curves []Point) error {
	return r.add(ctx, stopped{id, state, cause, curves})
}

type stopped struct {
	Run    string
	State  State
	Cause  string
	Curves []Point
}

func (s stopped) write(b *batch) {
	if b.changes(`UPDATE runs SET state = ?, error = ? WHERE id = ? AND state != 'done'`, s.State, s.Cause, s.Run) && len(s.Curves) > 0 {
		b.replaceCurves(s.Run, s.Curves)
	}
}

// SaveStage records a stage that has been built.
func (r Recorder) SaveStage(ctx context.Context, id string, settings json.RawMessage, origin Origin, result Result) error {
	return r.add(ctx, built{id, settings, origin, result})
}

type built struct {
	Stage    string
	Settings json.RawMessage
	Origin   Origin
	Result   Result
}

func (s built) write(b *batch) {
	b.exec(`REPLACE INTO stages VALUES (?, ?, ?, ?, ?)`,
		s.Stage, string(s.Settings), s.Origin.Build, string(s.Origin.Machine), s.Result.Fit.Seconds())
	b.replaceCurves(s.Stage, s.Result.Curves)
}

func (b *batch) replaceCurves(work string, points []Point) {
	b.exec(`DELETE FROM curves WHERE work = ?`, work)
	for _, p := range points {
		b.exec(`INSERT INTO curves VALUES (?, ?, ?, ?, ?)`, work, p.Source, p.Curve, p.Update, p.Value)
	}
}

// SaveJudge records a judge, which must precede its assessments.
func (r Recorder) SaveJudge(ctx context.Context, judge Judge, took time.Duration) error {
	return r.add(ctx, prepared{judge, took})
}

type prepared struct {
	Judge Judge
	Took  time.Duration
}

func (p prepared) write(b *batch) {
	b.exec(`INSERT INTO judges VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET seconds = max(seconds, excluded.seconds)`,
		p.Judge.Signature, p.Judge.Metric, asJSON(&p.Judge.Audit), p.Took.Seconds())
}

// SaveAssessment stores scores with their per-sentence verdicts.
func (r Recorder) SaveAssessment(ctx context.Context, s Scoring, a Assessment) error {
	// They are kept apart because reports read only the findings.
	findings := make([][]experiments.Finding, len(a.Verdicts))
	for i, v := range a.Verdicts {
		findings[i] = v.Findings
	}
	packedStats, statsErr := pack(a.stats())
	packedFindings, findingsErr := pack(findings)
	if err := errors.Join(statsErr, findingsErr); err != nil {
		return err
	}
	return r.add(ctx, scored{s, a.Signature, packedStats, packedFindings, a.Scores, a.details})
}

type scored struct {
	Scoring
	Signature       string
	Stats, Findings []byte
	Scores          map[string]float64
	Details         map[string]fullDetail
}

func (s scored) write(b *batch) {
	b.exec(`REPLACE INTO scorings VALUES (?, ?, ?, '', ?, ?, ?)`, s.Run, s.Metric, s.Version, s.Signature, s.Stats, s.Findings)
	for name, value := range s.Scores {
		d := s.Details[name]
		b.exec(`INSERT INTO scores VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			s.Run, s.Metric, s.Version, name, value, asJSON(&d.Slices), asFloats(&d.Resampled), asFloats(&d.Sentences))
	}
}

// FailScoring records why a finished run has no assessment.
func (r Recorder) FailScoring(ctx context.Context, s Scoring, cause string) error {
	return r.add(ctx, unscored{s, cause})
}

type unscored struct {
	Scoring
	Cause string
}

func (u unscored) write(b *batch) {
	b.exec(`INSERT INTO scorings (run, metric, version, error)
		SELECT id, ?, ?, ? FROM runs WHERE id = ? AND state = 'done'
		ON CONFLICT DO UPDATE SET error = excluded.error WHERE signature IS NULL`, u.Metric, u.Version, u.Cause, u.Run)
}
