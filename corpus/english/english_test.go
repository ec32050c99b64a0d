package english

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ctrltext/ctrltext/corpus"
)

func TestProseHoldsAQuarterApart(t *testing.T) {
	var text strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&text, "\"It isn't line %d,\" he said. Yes. So ( we ) left !\n", i)
	}
	kept, apart := prose([]string{text.String()}, false), prose([]string{text.String()}, true)
	if diff := cmp.Diff([]corpus.Sentence{corpus.Fields("It isn't line 0 he said"), corpus.Fields("So we left")}, kept[:2]); diff != "" {
		t.Error(diff)
	}
	if len(kept)+len(apart) != 20_000 || len(apart) < 4000 || len(apart) > 6000 || slices.ContainsFunc(kept, func(s corpus.Sentence) bool { return slices.Equal(s, apart[0]) }) {
		t.Errorf("%d kept and %d apart, the first being %q", len(kept), len(apart), apart[0])
	}
}

func TestSyllablesAreThoseOfTheFirstPronunciation(t *testing.T) {
	if got := countSyllables("FIRE 1 F AY1 ER0\nFIRE 2 F AY1 R\n"); len(got) != 1 || got["fire"] != 2 {
		t.Errorf("got %v", got)
	}
}
