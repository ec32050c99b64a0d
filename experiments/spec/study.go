package spec

import "slices"

// Limits on a study.
const (
	maxStudied   = 2_000 // instances of a dataset
	maxRaters    = 100   // of a question
	maxRanked    = 5
	maxStudyRows = 20
)

// A Study is a human evaluation of a sample of the test split. It has Systems,
// Rank or both.
type Study struct {
	// Systems are graded, and each is set against Ours, as in section 6.3.
	Systems []string `json:"systems,omitempty"`
	// Ours is one of Systems, or empty if nobody is to choose between pairs.
	Ours string `json:"ours,omitempty"`
	// Rank lists rows from the one that should be the least formal to the most.
	// Raters put their outputs in order.
	Rank []string `json:"rank,omitempty"`
	// Datasets is empty for all.
	Datasets  []string `json:"datasets,omitempty"`
	Instances int      `json:"instances"` // of each dataset
	Raters    int      `json:"raters"`    // of each question
	Seed      uint64   `json:"seed"`      // of the sample
}

// Covers says whether a dataset is part of the study.
func (s *Study) Covers(dataset string) bool {
	return len(s.Datasets) == 0 || slices.Contains(s.Datasets, dataset)
}

// readStudy replaces the inherited study, or drops it.
func (l *loader) readStudy(n node) (err error) {
	if l.spec.Study, l.studied = nil, nil; n.String() == "none" {
		return nil
	}
	if n.kind != mapNode {
		return n.errorf("expected a study, such as {systems: [rule, lstm], ours: lstm}, or none")
	}
	s := &Study{Instances: 80, Raters: 3, Seed: 1}
	row := func(n node) (string, error) {
		l.studied = append(l.studied, n)
		return n.label()
	}
	err = n.read(listInto("systems", &s.Systems, row), into("ours", &s.Ours, row), listInto("rank", &s.Rank, row), listInto("datasets", &s.Datasets, l.datasetName),
		countInto("instances", &s.Instances, maxStudied), countInto("raters", &s.Raters, maxRaters), into("seed", &s.Seed, readSeed))
	if s.Ours != "" && !slices.Contains(s.Systems, s.Ours) {
		s.Systems = append(s.Systems, s.Ours)
	}
	switch {
	case err != nil:
		return err
	case s.Systems == nil && s.Rank == nil:
		return n.errorf(`a study needs "systems" to grade, or rows to "rank"`)
	case len(s.Systems) > maxStudyRows:
		return n.errorf("a study grades at most %d systems", maxStudyRows)
	case len(s.Rank) == 1 || len(s.Rank) > maxRanked:
		return n.errorf(`"rank" takes from 2 to %d rows`, maxRanked)
	}
	l.spec.Study = s
	return nil
}

func countInto(key string, target *int, limit int) reader {
	return into(key, target, func(n node) (count int, err error) {
		if n.decode(&count) != nil || count < 1 || count > limit {
			return 0, n.errorf("%q is a whole number from 1 to %d, not %s", key, limit, n)
		}
		return count, nil
	})
}
