package pretrained

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestBytePairsMergeByRankAndFromTheLeft(t *testing.T) {
	var f tokenizerFields
	if err := json.Unmarshal([]byte(`{"model": {"merges": ["0 0", ["Ġ", "2"], "Ã ©", "Ġ2 00"],
		"vocab": {"0": 9, "00": 8, "Ġ": 7, "Ġ2": 6, "Ġ200": 5, "Ã©": 4, "Ċ": 3}}}`), &f); err != nil {
		t.Fatal(err)
	}
	encode, err := bytePairs(f.Model.Merges, f.Model.Vocab)
	if got, want := encode("é  2000\n"), []int{4, 7, 5, 9, 3}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v (%v)", got, want, err)
	}
}
