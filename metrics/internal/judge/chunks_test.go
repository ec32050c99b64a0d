package judge

import "testing"

func TestChunksCoverEveryOutputOnce(t *testing.T) {
	for _, n := range []int{0, 1, 128, 129, 1000} {
		next := 0
		err := InChunks(n, func(start, end int) error {
			if start != next || end <= start {
				t.Errorf("after %d of %d came %d to %d", next, n, start, end)
			}
			next = end
			return nil
		})
		if err != nil || next != n {
			t.Errorf("covered %d of %d: %v", next, n, err)
		}
	}
}
