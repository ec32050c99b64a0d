package exec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	// maxEntries is the size of folder, such as a home folder, from which not all its code is one program's.
	maxEntries = 20_000
	// maxText is the size up to which a file is searched for the names of others.
	maxText = 256 << 10
)

var (
	// code matches the files that are loaded or built with no mention of their full names.
	code = regexp.MustCompile(`\.(pyx?|sh|bash|zsh|awk|p[lm]|rb|lua|php|[cm]?[jt]s|[rR]|jl|m|go|rs|c|cc|cpp|cu|h|hpp|java|scala|kt|clj|hs|ml|so|dylib|jar|class)$|` +
		`/(Makefile|go\.mod|Cargo\.(toml|lock)|package(-lock)?\.json|pyproject\.toml|(uv|poetry)\.lock|requirements\.txt)$`)
	configuration = regexp.MustCompile(`\.(ya?ml|json|toml|ini|cfg|conf|gin)$`)
	// specKey tells a spec, whose changes the harness sees for itself.
	specKey      = regexp.MustCompile(`(?m)^(systems|extends):`)
	foreignNames = []string{"__pycache__", "node_modules", "runs.db", "_work", "_judges", "_slurm"}
	// A folder that holds one of these has results or installed libraries.
	foreignMarks = []string{"runs.db", "pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}
)

// A survey finds the files that a program is likely to read: code, and whatever the command,
// the settings or those files mention. Reports, logs and notes beside them are left out.
type survey struct {
	// allCode also counts the code that nothing mentions.
	allCode bool
	files   []string
	waiting []entry // not counted so far
	unread  []byte  // text that has yet to be searched
	seen    map[string]bool
	entered map[string]bool // folders, by their real paths
}

type entry struct {
	path   string
	folder bool
}

func (s *system) survey() []string {
	return s.surveyWith(len(s.Uses) == 0)
}

func (s *system) surveyWith(allCode bool) []string {
	v := survey{allCode: allCode, seen: map[string]bool{}, entered: map[string]bool{}}
	v.unread, _ = json.Marshal(s.Command) // Strings always encode.
	v.unread = append(v.unread, s.Settings...)
	v.list(s.Dir, false)
	for _, path := range s.used() {
		v.count(entry{path, isFolder(path)}, false)
	}
	for _, path := range s.named() {
		// A script elsewhere imports from its own folder.
		if code.MatchString(path) {
			v.list(filepath.Dir(path), false)
		}
		v.count(entry{path, isFolder(path)}, true)
	}
	for len(v.unread) > 0 {
		text, waiting := mentionsIn(v.unread), v.waiting
		v.unread, v.waiting = nil, nil
		for ; len(waiting) > 0; waiting = waiting[1:] {
			if v.allCode && len(v.waiting)+len(waiting) > maxEntries {
				return s.surveyWith(false)
			}
			switch e := waiting[0]; {
			case text.include(e) || text.mayList(s.Dir, e) || v.allCode && !e.folder && code.MatchString(e.path):
				v.count(e, false)
			case e.folder && (v.allCode || text.holds(filepath.Base(e.path))):
				before := len(v.waiting)
				v.list(e.path, false)
				waiting, v.waiting = append(waiting, v.waiting[before:]...), append(v.waiting[:before], e)
			default:
				v.waiting = append(v.waiting, e)
			}
		}
	}
	slices.Sort(v.files)
	return v.files
}

// list counts what a folder holds, or has it wait for a mention. What cannot be read is no input.
func (v *survey) list(dir string, count bool) {
	target, err := filepath.EvalSymlinks(dir)
	key := fmt.Sprint(target, count)
	if err != nil || v.entered[key] {
		return
	}
	v.entered[key] = true
	entries, _ := os.ReadDir(dir)
	for _, item := range entries {
		path := filepath.Join(dir, item.Name())
		switch info, err := os.Stat(path); {
		case err != nil || isForeign(path, info):
		case count:
			v.count(entry{path, info.IsDir()}, false)
		default:
			v.waiting = append(v.waiting, entry{path, info.IsDir()})
		}
	}
}

func isForeign(path string, info fs.FileInfo) bool {
	if name := info.Name(); strings.HasPrefix(name, ".") || slices.Contains(foreignNames, name) {
		return true
	}
	if !info.IsDir() {
		self, _ := os.Executable()
		return !info.Mode().IsRegular() || path == self
	}
	cache, _ := os.UserCacheDir()
	return path == filepath.Join(cache, "ctrltext") || slices.ContainsFunc(foreignMarks, func(mark string) bool {
		_, err := os.Lstat(filepath.Join(path, mark))
		return err == nil
	})
}

// count searches code, settings and what the command names for further mentions. Data is full of idle ones.
func (v *survey) count(e entry, named bool) {
	if v.seen[e.path] {
		return
	}
	if v.seen[e.path] = true; e.folder {
		v.list(e.path, true)
		return
	}
	file, err := os.Open(e.path)
	if err != nil {
		return
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxText+1))
	extension := filepath.Ext(e.path)
	if (extension == ".yaml" || extension == ".yml") && specKey.Match(text) {
		return
	}
	v.files = append(v.files, e.path)
	if len(text) <= maxText && (named || code.MatchString(e.path) || configuration.MatchString(e.path) || bytes.HasPrefix(text, []byte("#!"))) {
		v.unread = append(v.unread, text...)
	}
}
