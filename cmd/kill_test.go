package cmd_test

import (
	"database/sql"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const tinySpec = `
name: tiny
datasets: [sample-basketball]
metrics: [style_bleu, verbatim]
with: {width: 12, batch: 4, pretrain: 50, updates: 100, check_every: 25, max_length: 8, beam: 1}
systems: [{use: rule}, {use: lstm}, {name: cover, use: lstm, with: {coverage: 1}}]
`

// results is all that must not depend on what befell the runs.
const results = `
	SELECT group_concat(line, char(10) ORDER BY line) FROM (
		SELECT format('%s %d %s', run, position, sentence) AS line FROM outputs
		UNION ALL SELECT format('%s %s %!.17g %s', run, name, value, hex(resampled)) FROM scores
		UNION ALL SELECT format('%s %s %s %d %!.17g', work, source, name, step, value) FROM curves
		UNION ALL SELECT format('%s %s', id, state) FROM runs)`

// A rig runs a tiny spec of real systems.
type rig struct {
	*testing.T
	dir string
}

func (r rig) command(out string) *exec.Cmd {
	c := exec.CommandContext(r.Context(), "unjudged", "run", "tiny.yaml", "--out", out, "--jobs", "2")
	c.Dir, c.Env = r.dir, append(os.Environ(), "HOME="+r.dir, "XDG_CACHE_HOME="+r.dir, "CTRLTEXT_MIRROR="+r.dir)
	return c
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) query(out, query string) (answer string) {
	db, err := sql.Open("sqlite3", filepath.Join(out, "runs.db"))
	r.must(err)
	defer db.Close()
	r.must(db.QueryRowContext(r.Context(), query).Scan(&answer))
	return answer
}

// finish runs the spec to its end, and returns the results.
func (r rig) finish(out string) string {
	if output, err := r.command(out).CombinedOutput(); err != nil {
		r.Fatalf("%v\n%s", err, output)
	}
	if verdict := r.query(out, `PRAGMA integrity_check`); verdict != "ok" {
		r.Fatal(verdict)
	}
	return r.query(out, results)
}

func TestFaultsChangeNoResult(t *testing.T) {
	dir := t.TempDir()
	r := rig{t, dir}
	r.must(os.WriteFile(filepath.Join(dir, "tiny.yaml"), []byte(tinySpec), 0o666))
	start := time.Now()
	want := r.finish(t.TempDir())
	whole := time.Since(start)

	t.Run("kills", func(t *testing.T) {
		r, out, random := rig{t, dir}, t.TempDir(), rand.New(rand.NewPCG(1, 2))
		for i := range 8 {
			c := r.command(out)
			r.must(c.Start())
			time.Sleep(time.Duration(random.Float64() * float64(whole) / 3))
			_ = c.Process.Signal([]os.Signal{os.Kill, os.Interrupt}[i%2]) // It may have finished.
			_ = c.Wait()
		}
		if r.finish(out) != want {
			t.Error("the results are not those of an unbroken run")
		}
	})

	t.Run("full disk", func(t *testing.T) {
		r, out := rig{t, dir}, t.TempDir()
		mount := func(options string) error {
			return exec.Command("mount", "-t", "tmpfs", "-o", options, "tmpfs", out).Run() //nolint:noctx // It is instant.
		}
		if err := mount("size=600k"); err != nil {
			t.Skip("needs the right to mount a small file system:", err)
		}
		t.Cleanup(func() { r.must(syscall.Unmount(out, 0)) })
		if output, err := r.command(out).CombinedOutput(); err == nil || !strings.Contains(string(output), "ctrltext: the disk is full") {
			t.Fatalf("got %v\n%s", err, output)
		}
		r.must(mount("remount,size=100m"))
		if r.finish(out) != want {
			t.Error("the results are not those of an unbroken run")
		}
	})
}
