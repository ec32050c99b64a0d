package runlog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// A process renews its mark this often, and the mark counts for three times as long.
const markEvery = 20 * time.Second

// enter refuses a log that another host has open, since SQLite relies on locks that
// shared file systems may lack. Each process marks its presence before it looks for
// others, so of two that start together, at least one sees the other.
func enter(out, host string) (leave func(), err error) {
	dir := WorkDir(out, "hosts")
	own := filepath.Join(dir, fmt.Sprintf("%x@%s", rand.Uint64(), host))
	mark := func() {
		// A folder that is read-only or full can still be read, and cleaned.
		_ = os.MkdirAll(dir, 0o777)
		_ = os.WriteFile(own, nil, 0o666)
	}
	mark()
	var renewer sync.WaitGroup
	ctx, stop := context.WithCancel(context.Background())
	renewer.Go(func() {
		for {
			select {
			case <-ctx.Done():
				_ = os.Remove(own) // Otherwise it expires.
				return
			case <-time.After(markEvery):
				mark()
			}
		}
	})
	leave = func() { stop(); renewer.Wait() }
	if err := checkAlone(dir, host); err != nil {
		leave()
		return nil, err
	}
	return leave, nil
}

func checkAlone(dir, host string) error {
	marks, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, m := range marks {
		_, other, isMark := strings.Cut(m.Name(), "@")
		info, err := m.Info()
		switch {
		case err != nil || !isMark: // Its process has just left, or it is none of ours.
		case time.Since(info.ModTime()) > 3*markEvery:
			_ = os.Remove(filepath.Join(dir, m.Name()))
		case other != host:
			return fmt.Errorf("the host %s has this log open, and a second host could corrupt it; "+
				"work there, or wait a minute after its command ends. `ctrltext run --on slurm` uses several hosts safely", other)
		}
	}
	return nil
}
