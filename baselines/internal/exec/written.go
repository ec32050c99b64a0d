package exec

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// writtenFile, in a program's folder, lists the files that programs there have written, which
// are no inputs. It has a line for each: how the program left it, and its name. One that the
// program made never counts. One that it changed counts again once something else changes it.
const writtenFile = ".ctrltext-written"

const made = "made"

func writtenLine(state, dir, path string) string {
	name, _ := filepath.Rel(dir, path) // Both are absolute.
	return fmt.Sprintf("%s %q\n", state, name)
}

func stateOf(path string) string {
	sum := crc32.NewIEEE()
	if file, err := os.Open(path); err == nil {
		_, _ = io.Copy(sum, file) // A file that cannot be read matches no line.
		_ = file.Close()
	}
	return fmt.Sprintf("%08x", sum.Sum32())
}

func withoutWritten(dir string, files []string) []string {
	content, _ := os.ReadFile(filepath.Join(dir, writtenFile)) // Most folders have none.
	listed, lines := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(string(content)) {
		_, name, _ := strings.Cut(line, " ")
		listed[" "+name], lines[line] = true, true
	}
	return slices.DeleteFunc(files, func(path string) bool {
		return listed[writtenLine("", dir, path)] && (lines[writtenLine(made, dir, path)] || lines[writtenLine(stateOf(path), dir, path)])
	})
}

// noteWrites returns a function to call once the program has ended. Code is taken to be
// the user's work, and so are all new files if any code has changed.
func (s *system) noteWrites() (end func()) {
	before := s.times()
	return func() {
		var changed []string
		edited := false
		for path, time := range s.times() {
			if isCode := code.MatchString(path); time != before[path] && isCode {
				edited = true
			} else if time != before[path] {
				changed = append(changed, path)
			}
		}
		var lines strings.Builder
		for _, path := range withoutWritten(s.Dir, changed) {
			if before[path] == 0 && !edited {
				lines.WriteString(writtenLine(made, s.Dir, path))
			} else {
				lines.WriteString(writtenLine(stateOf(path), s.Dir, path))
			}
		}
		if lines.Len() == 0 {
			return
		}
		// Without the list, the worst is a needless run.
		if file, err := os.OpenFile(filepath.Join(s.Dir, writtenFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err == nil {
			_, _ = file.WriteString(lines.String())
			_ = file.Close()
		}
	}
}

// times says when each surveyed file was last changed.
func (s *system) times() map[string]int64 {
	times := map[string]int64{}
	for _, path := range s.survey() {
		if info, err := os.Stat(path); err == nil {
			times[path] = info.ModTime().UnixNano()
		}
	}
	return times
}
