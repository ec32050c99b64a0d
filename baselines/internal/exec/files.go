package exec

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/experiments"
)

func (s *system) Locate(setting, dir string) {
	if setting == "dir" || setting == "command" && s.Dir == "" {
		s.Dir = experiments.Resolve(dir, s.Dir)
	}
}

// script matches system.py, but not an interpreter such as .venv/bin/python3.12.
var script = regexp.MustCompile(`\.\pL+$`)

// Files lists what the command names, and what the settings add. Where they add
// nothing, it lists the scripts that the command's script is likely to import.
func (s *system) Files(string, uint64) ([]string, error) {
	files := s.named()
	if i := slices.IndexFunc(files, script.MatchString); i >= 0 && len(s.Uses) == 0 {
		siblings, err := siblingsOf(files[i])
		if err != nil {
			return nil, err
		}
		files = append(files, siblings...)
	}
	for _, path := range s.Uses {
		files = append(files, experiments.Resolve(s.Dir, path))
	}
	// A program that is not installed fails its own runs, and no others.
	if installed, err := exec.LookPath(s.Command[0]); err == nil && filepath.Base(s.Command[0]) == s.Command[0] {
		files = append(files, installed)
	}
	return files, nil
}

// named lists the files that the command names, and the folders below Dir. Dir
// itself and those above it are likely to hold the results too.
func (s *system) named() []string {
	var files []string
	for _, word := range s.Command {
		if _, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(word, "-") {
			word = value
		}
		path := experiments.Resolve(s.Dir, word)
		info, err := os.Stat(path)
		if err == nil && (info.Mode().IsRegular() || info.IsDir() && filepath.IsLocal(word) && path != s.Dir) {
			files = append(files, path)
		}
	}
	return files
}

// siblingsOf lists the files in a file's folder that have its extension.
func siblingsOf(path string) ([]string, error) {
	dir, extension := filepath.Dir(path), filepath.Ext(path)
	entries, err := os.ReadDir(dir)
	var siblings []string
	for _, e := range entries {
		if filepath.Ext(e.Name()) == extension && !strings.HasPrefix(e.Name(), ".") {
			siblings = append(siblings, filepath.Join(dir, e.Name()))
		}
	}
	return siblings, err
}
