package corpus_test

import (
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
)

func TestIsNumber(t *testing.T) {
	for token, want := range map[string]bool{"0": true, "109": true, "": false, "-1": false, "1.5": false, "3Pt": false} {
		if corpus.IsNumber(token) != want {
			t.Errorf("IsNumber(%q) is not %v", token, want)
		}
	}
}
