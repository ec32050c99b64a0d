package datasets

import (
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
)

func TestSplitLike(t *testing.T) {
	if got := splitLike(corpus.Fields(`Ann's (U.S. born), "pal".`), corpus.Fields("U.S. born")).String(); got != `Ann 's ( U.S . born ) , " pal " .` {
		t.Errorf("got %s", got)
	}
}
