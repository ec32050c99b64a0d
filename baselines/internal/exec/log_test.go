package exec_test

import (
	"strings"
	"testing"
)

func TestALongLogKeepsItsStartAndEnd(t *testing.T) {
	dir := t.TempDir()
	_, err := run(t.Context(), t, dir, "echo first; yes step | head -c 30000000; echo last >&2; exit 1", `, "fit": true`)
	if err == nil || !strings.Contains(err.Error(), "| step\n  | last\n") {
		t.Errorf("got %v", err)
	}
	log := read(t, dir, "stderr.log")
	if len(log) > 16<<20 || !strings.HasPrefix(log, "first\nstep\n") || !strings.HasSuffix(log, "step\nlast\n") || strings.Count(log, "cut the middle") != 1 {
		t.Errorf("the log has %d bytes, from %.20q to %q", len(log), log, log[max(len(log)-20, 0):])
	}
}
