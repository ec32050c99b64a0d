package experiments

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A Declarer is a System whose settings decide what a Method otherwise fixes.
type Declarer interface {
	// Declare returns the values of the Method fields of the same names.
	Declare() (deterministic, needsReferenceRecord bool)
}

// A Locator is a System with paths among its settings.
type Locator interface {
	// Locate is called after a setting is given, with the absolute folder that its
	// paths are relative to: that of its spec, or for a flag the working folder.
	Locate(setting, dir string)
}

// A FileUser is a System whose results depend on files. A change to any of them
// makes a new run.
type FileUser interface {
	// Files lists the files and folders that one run reads.
	Files(dataset string, seed uint64) ([]string, error)
}

// Resolve returns a path that is relative to dir, unless it is absolute.
func Resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// HashFiles identifies the contents of files and folders. Within a folder it
// passes over what editors and interpreters leave there: hidden files and
// __pycache__.
func HashFiles(paths ...string) (string, error) {
	hash := sha256.New()
	for _, root := range paths {
		if err := hashTree(hash, root, "."); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// hashTree follows symbolic links, as the system that reads the files will.
func hashTree(hash io.Writer, root, name string) error {
	path := filepath.Join(root, name)
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		fmt.Fprintf(hash, "%q %d\n", name, info.Size())
		return hashFile(hash, path, info)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), ".") || e.Name() == "__pycache__" {
			continue
		}
		if err := hashTree(hash, root, filepath.Join(name, e.Name())); err != nil {
			return err
		}
	}
	return nil
}

func hashFile(hash io.Writer, path string, info fs.FileInfo) error {
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(hash, file)
	return err
}
