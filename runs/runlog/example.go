package runlog

import (
	"context"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// atPositions keeps the rows at a JSON array of positions. Callers list them in
// ascending order, so that results line up.
const atPositions = ` AND position IN (SELECT value FROM json_each(?)) ORDER BY position`

// TestSize returns the number of test instances of the data with a hash.
func (l *Log) TestSize(ctx context.Context, hash string) (n int, err error) {
	err = l.db.QueryRowContext(ctx, `SELECT count(*) FROM instances WHERE data = ?`, hash).Scan(&n)
	return n, err
}

// SaveTexts stores how a dataset's test split was written, if it has kept that.
func (l *Log) SaveTexts(ctx context.Context, data *corpus.Dataset) error {
	if !data.Written {
		return nil
	}
	return l.transact(ctx, func(b *batch) {
		for i, in := range data.Test {
			b.exec(`INSERT OR IGNORE INTO texts VALUES (?, ?, ?, ?)`, data.Hash, i, in.ReferenceText, asJSON(&in.Answers))
		}
	})
}

// InstancesAt returns some test instances of the data with a hash.
func (l *Log) InstancesAt(ctx context.Context, hash string, positions []int) ([]corpus.Instance, error) {
	var (
		in                  corpus.Instance
		sentence, reference string
		instances           []corpus.Instance
	)
	err := l.each(ctx, `
		SELECT id, record, sentence, reference_record, i.reference, level, coalesce(t.reference, ''), coalesce(answers, 'null')
		FROM instances i LEFT JOIN texts t USING (data, position) WHERE data = ?`+atPositions,
		[]any{hash, asJSON(&positions)}, []any{&in.ID, asJSON(&in.Record), &sentence, asJSON(&in.ReferenceRecord), &reference, &in.Control, &in.ReferenceText, asJSON(&in.Answers)},
		func() {
			in.Sentence, in.Reference = strings.Fields(sentence), strings.Fields(reference)
			instances = append(instances, in)
		})
	return instances, err
}

// OutputsAt returns some of a finished run's sentences.
func (l *Log) OutputsAt(ctx context.Context, run string, positions []int) ([]string, error) {
	return l.column(ctx, `SELECT sentence FROM outputs WHERE run = ?`+atPositions, run, asJSON(&positions))
}

// FindingsAt returns what a column's metric found in some of a scored run's sentences.
func (l *Log) FindingsAt(ctx context.Context, run string, c Column, positions []int) ([][]experiments.Finding, error) {
	var packed []byte
	err := l.db.QueryRowContext(ctx, `SELECT findings FROM scorings WHERE (run, metric, version, signature) = (?, ?, ?, ?)`,
		run, c.Metric, c.Version, c.Signature).Scan(&packed)
	if err != nil {
		return nil, err
	}
	return unpack[[]experiments.Finding](packed, positions)
}

// TokensAt returns the same sentences as that metric read them, or nil if it read them as they were written.
func (l *Log) TokensAt(ctx context.Context, run string, c Column, positions []int) ([]corpus.Sentence, error) {
	var packed []byte
	err := l.db.QueryRowContext(ctx, `SELECT tokens FROM scorings WHERE (run, metric, version, signature) = (?, ?, ?, ?)`,
		run, c.Metric, c.Version, c.Signature).Scan(&packed)
	if len(packed) == 0 {
		return nil, err
	}
	return unpack[corpus.Sentence](packed, positions)
}
