package spec

import "slices"

// A Seeding gives one row of one dataset more seeds than the spec has.
type Seeding struct {
	Dataset, System string
	Seeds           []uint64
}

// SeedsOf returns the spec's seeds, and then any that a row has besides.
func (s *Spec) SeedsOf(dataset, system string) []uint64 {
	seeds := slices.Clone(s.Seeds)
	for _, more := range s.Seedings {
		for _, seed := range more.Seeds {
			if more.Dataset == dataset && more.System == system && !slices.Contains(seeds, seed) {
				seeds = append(seeds, seed)
			}
		}
	}
	return seeds
}
