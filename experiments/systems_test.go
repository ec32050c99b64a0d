package experiments

import (
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
)

func TestLevels(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "s.yaml", "datasets: a\nsystems: [{use: net, levels: [mid, high], sweep: {dim: [4]}}, {use: plain}]")
	spec := mustLoad(t, "s.yaml", "net.rate=1")
	checkRows(t, spec, `net/mid dim=4 {"dim":4,"rate":1}`, `net/high dim=4 {"dim":4,"rate":1}`, "plain {}")
	if e := spec.Systems[1]; e.Level != corpus.High || e.Family != "net" || spec.Systems[2].Level != "" {
		t.Errorf("got %+v", spec.Systems)
	}
	write(t, "s.yaml", "datasets: a\nsystems:\n  - {use: net, levels: [medium]}")
	if _, err := Load("s.yaml", catalog); err == nil || !strings.Contains(err.Error(), `s.yaml:3: unknown level "medium"; choose from default, mid, high`) {
		t.Errorf("got %v", err)
	}
}
