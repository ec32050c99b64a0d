package runlog

import (
	"context"
	"encoding/json"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
)

// An Entry is one change to the log, which is made whole or not at all. None undoes a
// result, so entries may come twice or late.
type Entry interface{ write(*batch) }

// Add stores an entry.
func (l *Log) Add(ctx context.Context, e Entry) error { return l.transact(ctx, e.write) }

// Started marks a run as running. Whoever adds it must hold the [Lock] of the run's
// [WorkDir] until the run has ended.
type Started struct {
	Run    string
	Origin Origin
}

func (s Started) write(b *batch) {
	b.exec(`UPDATE runs SET state = 'running', error = '', build = ?, machine = ?, started = datetime() WHERE id = ? AND state != 'done'`,
		s.Origin.Build, string(s.Origin.Machine), s.Run)
}

// Finished stores a result, and marks its run as done.
type Finished struct {
	Run    string
	Result Result
}

func (f Finished) write(b *batch) {
	if !b.changes(`UPDATE runs SET state = 'done', error = '', fit_seconds = ?, generate_seconds = ?, misfit = ?, usage = ?,
		dev_score = iif(on_dev, ?, NULL) WHERE id = ? AND state != 'done'`,
		f.Result.Fit.Seconds(), f.Result.Generate.Seconds(), f.Result.Misfit, asJSON(&f.Result.Usage), f.Result.DevScore, f.Run) {
		return
	}
	for i, sentence := range f.Result.Outputs {
		b.exec(`INSERT INTO outputs VALUES (?, ?, ?)`, f.Run, i, sentence.String())
	}
	b.replaceCurves(f.Run, f.Result.Curves)
}

// Read is what has been made of the outputs of a run that finished without their being read.
type Read struct {
	Run    string
	Misfit bool
	// Differently says that their tokens are not those that were scored.
	Differently bool
	// Resamplings replace those of its scores.
	Resamplings []Resampling
}

func (r Read) write(b *batch) {
	if !b.changes(`UPDATE runs SET misfit = ? WHERE id = ? AND misfit IS NULL`, r.Misfit, r.Run) {
		return
	}
	if r.Differently {
		b.exec(`DELETE FROM scorings WHERE run = ?`, r.Run)
	}
	for _, s := range r.Resamplings {
		b.exec(`UPDATE scores SET resampled = ? WHERE (run, signature, name) = (?, ?, ?)`, asFloats(&s.Resampled), r.Run, s.Signature, s.Score)
	}
}

// Stopped is a run that has failed or was interrupted, with the curves that may show why.
type Stopped struct {
	Run    string
	State  State
	Cause  string
	Curves []Point
}

func (s Stopped) write(b *batch) {
	if b.changes(`UPDATE runs SET state = ?, error = ? WHERE id = ? AND state != 'done'`, s.State, s.Cause, s.Run) && len(s.Curves) > 0 {
		b.replaceCurves(s.Run, s.Curves)
	}
}

// Built is a finished stage.
type Built struct {
	Stage    string
	Settings json.RawMessage
	Origin   Origin
	Result   Result
}

func (s Built) write(b *batch) {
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

// Prepared is a judge, which must precede its assessments.
type Prepared struct {
	Judge Judge
	Took  time.Duration
}

func (p Prepared) write(b *batch) {
	b.exec(`INSERT INTO judges VALUES (?, ?, ?, ?, (SELECT coalesce(max(turn), 0) + 1 FROM judges), ?)
		ON CONFLICT DO UPDATE SET seconds = max(seconds, excluded.seconds), turn = excluded.turn,
			audit = coalesce(nullif(excluded.audit, 'null'), audit), probes = coalesce(nullif(excluded.probes, 'null'), probes)`,
		p.Judge.Signature, p.Judge.Metric, asJSON(&p.Judge.Audit), p.Took.Seconds(), asJSON(&p.Judge.Probes))
}

// Scored returns the entry of an assessment, with its per-sentence verdicts. They must be finite.
func Scored(s Scoring, a Assessment) Entry {
	// They are kept apart because reports read only the findings.
	findings := make([][]experiments.Finding, len(a.Verdicts))
	for i, v := range a.Verdicts {
		findings[i] = v.Findings
	}
	var tokens []byte
	if a.Tokens != nil {
		tokens = pack(a.Tokens)
	}
	return scored{s, a.Signature, pack(a.Stats()), pack(findings), tokens, a.Scores, a.Details}
}

type scored struct {
	Scoring
	Signature               string
	Stats, Findings, Tokens []byte
	Scores                  map[string]float64
	Details                 map[string]FullDetail
}

func (s scored) write(b *batch) {
	b.exec(`DELETE FROM scorings WHERE (run, metric, version, signature) = (?, ?, ?, '')`, s.Run, s.Metric, s.Version)
	b.exec(`REPLACE INTO scorings VALUES (?, ?, ?, '', ?, ?, ?, ?)`, s.Run, s.Metric, s.Version, s.Signature, s.Stats, s.Findings, s.Tokens)
	for name, value := range s.Scores {
		d := s.Details[name]
		b.exec(`INSERT INTO scores VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			s.Run, s.Metric, s.Version, s.Signature, name, value, asJSON(&d.Slices), asFloats(&d.Resampled), asFloats(&d.Sentences))
	}
}

// Unavailable starts the Cause of a metric that could not have a file, which is no failure of the run.
const Unavailable = "unavailable: "

// Unscored says why a finished run has no assessment.
type Unscored struct {
	Scoring
	Cause string
}

func (u Unscored) write(b *batch) {
	b.exec(`INSERT INTO scorings (run, metric, version, error)
		SELECT id, ?1, ?2, ?3 FROM runs WHERE id = ?4 AND state = 'done'
			AND NOT EXISTS (SELECT 1 FROM scores WHERE (run, metric, version) = (?4, ?1, ?2))
		ON CONFLICT DO UPDATE SET error = excluded.error`, u.Metric, u.Version, u.Cause, u.Run)
}
