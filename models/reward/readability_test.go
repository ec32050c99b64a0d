package reward_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/models/reward"
)

func TestScores(t *testing.T) {
	if got := reward.SizeOf(strings.Fields("a café is here")).Score(); got != 14.0/40 {
		t.Errorf("readability is %v", got)
	}
	// By spelling: the (1), table (2), made (1). The dictionary has poem (2).
	got := reward.FleschKincaid(strings.Fields("the table made poem"), 1, map[string]int{"poem": 2})
	if want := 0.39*4 + 11.8*6/4 - 15.59; math.Abs(got-want) > 1e-9 {
		t.Errorf("the grade is %v, want %v", got, want)
	}
	x := reward.Size{Characters: 40, Tokens: 8}
	for y, want := range map[reward.Size]int{{}: 0, {41, 8}: 0, {42, 8}: 1, {43, 8}: 1, {44, 8}: 2, {22, 4}: 2} {
		if got := reward.Thresholds(x, y); got != want {
			t.Errorf("%v has the control %d, want %d", y, got, want)
		}
	}
}

func TestNeedsIsTheLeastGain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := reward.Size{Characters: rapid.IntRange(1, 500).Draw(t, "characters"), Tokens: rapid.IntRange(1, 50).Draw(t, "tokens")}
		control := rapid.IntRange(1, 2).Draw(t, "control")
		after := func(gain int) int {
			return reward.Thresholds(x, reward.Size{Characters: x.Characters + gain, Tokens: x.Tokens})
		}
		if n := x.Needs(control); after(n) < control || after(n-1) >= control {
			t.Fatalf("it needs %d", n)
		}
	})
}
