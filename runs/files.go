package runs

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

// hashFiles identifies the contents of files and folders. Within a folder it
// passes over what editors and interpreters leave there: hidden files and
// __pycache__.
func hashFiles(paths ...string) (string, error) {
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
