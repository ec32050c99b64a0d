package spec

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const claimant = "datasets: [a]\nsystems: [{use: net}, {use: plain}]\nclaims:\n"

func TestClaimsAreInheritedOrReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "parent.yaml", claimant+"  - {says: Nets win, better: net, than: [plain, human], metrics: recall, datasets: b}")
	write(t, "swept.yaml", "extends: parent.yaml\nsystems: [{name: net, sweep: {dim: [1, 2]}}]")
	write(t, "modest.yaml", "extends: parent.yaml\nclaims: []")
	want := []Claim{{"Nets win", []string{"net"}, []string{"plain", "human"}, []string{"recall"}, []string{"b"}, nil, false}}
	if diff := cmp.Diff(want, mustLoad(t, "swept.yaml").Claims); diff != "" {
		t.Error(diff)
	}
	if got := mustLoad(t, "modest.yaml").Claims; len(got) > 0 {
		t.Errorf("got %v", got)
	}
}

func TestFaultyClaims(t *testing.T) {
	t.Chdir(t.TempDir())
	for claim, want := range map[string]string{
		"{says: X, better: nett, than: plain, metrics: recall}":             `unknown system "nett"`,
		"{says: X, better: net, than: plain, metrics: recal}":               `unknown metric "recal"`,
		"{says: X, better: net, than: plain, metrics: recall, datasets: c}": `unknown dataset "c"`,
		"{says: X, better: net, then: plain, metrics: recall}":              `unknown key "then"`,
		"{says: X, better: net, than: net, metrics: recall}":                `the system "net" is on both sides`,
		"{says: X, better: net, metrics: recall}":                           `a claim needs`,
	} {
		write(t, "s.yaml", claimant+"  - "+claim)
		if _, err := Load("s.yaml", catalog); err == nil || !strings.Contains(err.Error(), "s.yaml:4: "+want) {
			t.Errorf("%s: got %v", claim, err)
		}
	}
}
