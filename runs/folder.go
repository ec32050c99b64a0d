package runs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

// doneMark lies inside the folder that it vouches for, so both are deleted together.
const doneMark = ".done"

// claim creates a folder and holds it against other workers and processes.
func claim(ctx context.Context, dir string) (release func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	return runlog.Lock(ctx, dir)
}

func isSealed(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, doneMark))
	return err == nil
}

// seal marks a folder as done, once all that it holds has reached the disk.
func seal(dir string) error {
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		return errors.Join(file.Sync(), file.Close())
	})
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(dir, doneMark), nil, 0o666)
}
