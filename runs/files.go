package runs

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// largeFile is the size from which a file of unchanged size and time passes for unchanged.
const largeFile = 16 << 20

// A reading is what a system's files hold now.
type reading struct {
	runlog.Inputs
	// home is the folder of a [experiments.FolderUser].
	home  string
	paths map[string]string // by name
}

// A reader reads each file once, however many runs depend on it.
type reader struct {
	sums     map[string]string   // by path
	stamped  map[string]string   // sums, by name and stamp
	readings map[string]*reading // by a FolderUser's settings
}

func newReader() reader {
	return reader{map[string]string{}, map[string]string{}, map[string]*reading{}}
}

// read returns nil for a system that depends on no files.
func (r reader) read(system experiments.System, settings []byte, dataset string, seed uint64) (_ *reading, err error) {
	switch user := system.(type) {
	case experiments.FolderUser:
		if r.readings[string(settings)] == nil {
			home, roots, err := user.Folder()
			if err != nil {
				return nil, err
			}
			if r.readings[string(settings)], err = r.readAll(home, roots); err != nil {
				return nil, err
			}
		}
		return r.readings[string(settings)], nil
	case experiments.FileUser:
		roots, err := user.Files(dataset, seed)
		if err != nil {
			return nil, err
		}
		return r.readAll("", roots)
	}
	return nil, nil
}

func (r reader) readAll(home string, roots []string) (*reading, error) {
	all, files := &reading{home: home, paths: map[string]string{}}, []runlog.File{}
	for i, root := range roots {
		prefix, err := filepath.Rel(home, root)
		if home == "" {
			prefix = fmt.Sprint(i + 1)
		} else if err != nil || !filepath.IsLocal(prefix) {
			prefix = filepath.Join("..", filepath.Base(root))
		}
		err = walk(root, ".", func(name string, info fs.FileInfo) error {
			f, path := runlog.File{Name: filepath.Join(prefix, name)}, filepath.Join(root, name)
			if all.paths[f.Name] == path {
				return nil
			}
			if info.Size() >= largeFile {
				f.Stamp = fmt.Sprint(info.Size(), "@", info.ModTime().UnixNano())
			}
			err := r.sum(&f, path)
			files, all.paths[f.Name] = append(files, f), path
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	all.Inputs = runlog.NewInputs(files)
	return all, nil
}

// trust spares the reading of large files whose sums are logged.
func (r reader) trust(logged runlog.Inputs) {
	for _, f := range logged.Files {
		if f.Stamp != "" {
			r.stamped[f.Name+f.Stamp] = f.Sum
		}
	}
}

func (r reader) sum(f *runlog.File, path string) error {
	if f.Sum = cmp.Or(r.sums[path], r.stamped[f.Name+f.Stamp]); f.Sum != "" {
		return nil
	}
	hash := sha256.New()
	if err := copyFile(hash, path); err != nil {
		return err
	}
	f.Sum = hex.EncodeToString(hash.Sum(nil))
	r.sums[path] = f.Sum
	return nil
}

// changeSince says which file is not as it was, or is empty if all are. A file that is
// still there but no longer counts, such as one that the system has turned out to write, is no change.
func (now *reading) changeSince(then runlog.Inputs) string {
	if now.ID == then.ID {
		return ""
	}
	had := sumsOf(then)
	for _, f := range then.Files {
		if now.paths[f.Name] == "" && (now.home == "" || !Exists(filepath.Join(now.home, f.Name))) {
			return filepath.Join(now.home, f.Name) + " is gone"
		}
	}
	if i := slices.IndexFunc(now.Files, func(f runlog.File) bool { return !had[runlog.File{Name: f.Name, Sum: f.Sum}] }); i >= 0 {
		return now.paths[now.Files[i].Name] + " has changed"
	}
	return ""
}

// sumsOf is the set of some files, without their stamps.
func sumsOf(in runlog.Inputs) map[runlog.File]bool {
	set := map[runlog.File]bool{}
	for _, f := range in.Files {
		set[runlog.File{Name: f.Name, Sum: f.Sum}] = true
	}
	return set
}

// walk visits a file, or those below a folder, and follows symbolic links as the system that
// reads them will. It passes over what editors and interpreters leave: hidden files and __pycache__.
func walk(root, name string, visit func(name string, info fs.FileInfo) error) error {
	path := filepath.Join(root, name)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.Mode().IsRegular():
		return visit(name, info)
	case !info.IsDir():
		return fmt.Errorf("%s is not a regular file", path)
	}
	entries, err := os.ReadDir(path)
	for _, e := range entries {
		if err == nil && !strings.HasPrefix(e.Name(), ".") && e.Name() != "__pycache__" {
			err = walk(root, filepath.Join(name, e.Name()), visit)
		}
	}
	return err
}

func copyFile(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
