package exec

import (
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// writtenFile, in a program's folder, lists the files that programs there have written, which
// are no inputs. Each line has a mark and a name. A checksum is a mark too: the file is as a
// program left it, and counts again once something else changes it.
const writtenFile = ".ctrltext-written"

const (
	// An output never counts.
	output = "output"
	// A file that has appeared or changed during just one step may be the user's work.
	appeared = "appeared"
	changed  = "changed"
)

// scratch matches the names of logs and caches.
var scratch = regexp.MustCompile(`(?i)(^|[^a-z])(logs?|cache|tmp)([^a-z]|$)`)

// written has the marks of a folder's files, by their quoted names.
type written struct {
	dir   string
	marks map[string][]string
}

func readWritten(dir string) written {
	content, _ := os.ReadFile(filepath.Join(dir, writtenFile)) // Most folders have none.
	w := written{dir, map[string][]string{}}
	for line := range strings.Lines(string(content)) {
		mark, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		w.marks[name] = append(w.marks[name], mark)
	}
	return w
}

func (w written) name(path string) string {
	name, _ := filepath.Rel(w.dir, path) // Both are absolute.
	return fmt.Sprintf("%q", name)
}

func (w written) has(path, mark string) bool { return slices.Contains(w.marks[w.name(path)], mark) }

func (w written) passesOver(path string) bool {
	return w.has(path, output) || w.marks[w.name(path)] != nil && w.has(path, checksum(path))
}

func (w written) add(path, mark string) {
	if w.has(path, mark) {
		return
	}
	// Without the list, the worst is a needless run.
	if file, err := os.OpenFile(filepath.Join(w.dir, writtenFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err == nil {
		fmt.Fprintln(file, mark, w.name(path))
		_ = file.Close()
	}
}

// noteWrites returns a function to call once the program has ended. Code is taken to be
// the user's work, and so are all new files if any code has changed.
func (s *system) noteWrites(of step) (end func(succeeded bool)) {
	// Steps that run at once all see a single edit, so only what earlier ones have seen is evidence.
	w, before := readWritten(s.Dir), s.states()
	// This mark shows that the step does not write a file every time.
	spared := fmt.Sprintf("spared-%08x", crc32.ChecksumIEEE(fmt.Appendf(nil, "%s %q %s", of, s.Command, s.Settings)))
	return func(succeeded bool) {
		after, edited := s.states(), false
		for path, now := range after {
			edited = edited || code.MatchString(path) && now != before[path]
		}
		for path, now := range after {
			was, existed := before[path]
			isScratch := scratch.MatchString(w.name(path))
			again := func(mark string) bool { return w.has(path, mark) && !w.has(path, spared) }
			switch isNew := !existed && !edited; {
			case code.MatchString(path) || w.has(path, output):
			case now == was:
				if succeeded && (w.has(path, appeared) || w.has(path, changed)) {
					w.add(path, spared)
				}
			case again(appeared) || isNew && isScratch:
				w.add(path, output)
			case isNew:
				w.add(path, appeared)
				w.add(path, checksum(path))
			case again(changed) || isScratch || existed && was.size == 0 || isOpenedToWrite(path, after):
				w.add(path, checksum(path))
				fallthrough
			default:
				w.add(path, changed)
			}
		}
	}
}

// isOpenedToWrite looks in the code among some files for open("NAME", "a") or >>NAME.
func isOpenedToWrite(path string, files map[string]fileState) bool {
	name := regexp.QuoteMeta(strings.ToValidUTF8(filepath.Base(path), "?"))
	opening := regexp.MustCompile(`["'/]` + name + `["']\)?, *(mode=)?["'][aw][bt+]*["']|> *"?(\S*/)?` + name + `([^\w.-]|$)`)
	for source, state := range files {
		if code.MatchString(source) && state.size <= maxText {
			if text, _ := os.ReadFile(source); opening.Match(text) {
				return true
			}
		}
	}
	return false
}

// Disown has the files that the harness prints to, such as a saved report, never count.
func (s *system) Disown(printed []fs.FileInfo) {
	w := readWritten(s.Dir)
	for _, path := range s.survey() {
		if info, err := os.Stat(path); err == nil && slices.ContainsFunc(printed, func(p fs.FileInfo) bool { return os.SameFile(p, info) }) {
			w.add(path, output)
		}
	}
}

type fileState struct{ size, time int64 }

func (s *system) states() map[string]fileState {
	states := map[string]fileState{}
	for _, path := range s.survey() {
		if info, err := os.Stat(path); err == nil {
			states[path] = fileState{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return states
}
