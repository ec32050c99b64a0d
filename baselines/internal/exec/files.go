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

// interpreter matches programs that differ from one machine to the next, and only run the user's own.
var interpreter = regexp.MustCompile(`^((python|pypy|perl|ruby|lua|php)[\d.]*|(ba|da|z|k)?sh|env|node|deno|bun|npm|npx|Rscript|julia|java|go|cargo|make|uv|poetry|conda|[gm]?awk|sed|jq)$`)

// Folder lists what the command and the settings name, and what the program is likely to read besides.
func (s *system) Folder() (string, []string, error) {
	// The survey has a listed folder's files, without the results. A listed file that is missing must be an error.
	files, w := slices.Concat(s.survey(), slices.DeleteFunc(s.used(), isFolder), s.installed()), readWritten(s.Dir)
	return s.Dir, slices.DeleteFunc(files, func(path string) bool { return interpreter.MatchString(filepath.Base(path)) || w.passesOver(path) }), nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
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

func (s *system) used() (files []string) {
	for _, path := range s.Uses {
		files = append(files, experiments.Resolve(s.Dir, path))
	}
	return files
}

// installed is empty for a program that is not installed, which fails its own runs and no others.
func (s *system) installed() []string {
	if path, err := exec.LookPath(s.Command[0]); err == nil && filepath.Base(s.Command[0]) == s.Command[0] {
		return []string{path}
	}
	return nil
}

// script matches system.py, but not an interpreter such as .venv/bin/python3.12.
var script = regexp.MustCompile(`\.\pL+$`)

// FormerFiles lists what the first release watched, so that its runs are found again.
func (s *system) FormerFiles() ([]string, error) {
	files := s.named()
	if i := slices.IndexFunc(files, script.MatchString); i >= 0 && len(s.Uses) == 0 {
		dir, extension := filepath.Dir(files[i]), filepath.Ext(files[i])
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if filepath.Ext(e.Name()) == extension && !strings.HasPrefix(e.Name(), ".") {
				files = append(files, filepath.Join(dir, e.Name()))
			}
		}
	}
	return slices.Concat(files, s.used(), s.installed()), nil
}
