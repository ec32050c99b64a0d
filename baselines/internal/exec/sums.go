package exec

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"github.com/ctrltext/ctrltext/corpus/whole"
)

// sumsFile, in the run's folder, has the checksums of what the fit step has saved, by name.
const sumsFile = ".sums.gob"

// checksum is empty for a file that cannot be read.
func checksum(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	if _, err := io.Copy(sum, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

func (p program) saveSums() error {
	sums := map[string]string{}
	err := fs.WalkDir(os.DirFS(p.work), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && entry.Name()[0] != '.' && name != logFile {
			sums[name] = checksum(filepath.Join(p.work, name))
		}
		return err
	})
	return errors.Join(err, whole.WriteGob(filepath.Join(p.work, sumsFile), sums))
}

// checkSums lets a missing file pass, since its owner may have deleted a spare checkpoint.
func (p program) checkSums() error {
	for name, sum := range p.sums() {
		path := filepath.Join(p.work, name)
		if now := checksum(path); now != "" && now != sum {
			return whole.Damaged{Path: path}
		}
	}
	return nil
}

// forgetRewritten drops the sums of the files that a generate step has changed, such as a cache.
func (p program) forgetRewritten() error {
	sums := p.sums()
	before := len(sums)
	if maps.DeleteFunc(sums, func(name, sum string) bool { return checksum(filepath.Join(p.work, name)) != sum }); len(sums) == before {
		return nil
	}
	return whole.WriteGob(filepath.Join(p.work, sumsFile), sums)
}

func (p program) sums() map[string]string {
	sums, _ := whole.ReadGob[map[string]string](filepath.Join(p.work, sumsFile)) // A program that does not fit has none.
	return sums
}
