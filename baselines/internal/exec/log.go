package exec

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// logFile, in the run's folder, gets the program's standard error.
	logFile = "stderr.log"
	// A log that passes maxLogBytes keeps keptBytes of its start, and as many of its end.
	maxLogBytes = 16 << 20
	keptBytes   = maxLogBytes / 4
	cutNote     = "\n[ctrltext has cut the middle of this log]\n"
)

// A stepLog adds what one step says to the run's log.
type stepLog struct {
	file   *os.File
	gained atomic.Int64
}

func openLog(dir string) (*stepLog, error) {
	file, err := os.OpenFile(filepath.Join(dir, logFile), os.O_CREATE|os.O_APPEND|os.O_RDWR, 0o666)
	return &stepLog{file: file}, err
}

func (l *stepLog) Write(p []byte) (int, error) {
	n, err := l.file.Write(p)
	l.gained.Add(int64(n))
	if size, _ := l.file.Seek(0, io.SeekEnd); err != nil || size <= maxLogBytes {
		return n, err
	}
	end := l.tail(keptBytes)
	if err := l.file.Truncate(keptBytes); err != nil {
		return n, err
	}
	_, err = l.file.WriteString(cutNote + end)
	return n, err
}

// tail returns what it can read of the last n bytes.
func (l *stepLog) tail(n int64) string {
	size, _ := l.file.Seek(0, io.SeekEnd)
	end, _ := io.ReadAll(io.NewSectionReader(l.file, max(size-n, 0), n))
	return string(end)
}

// pipe returns a file for the program to write to. flush closes it, and waits for what was written.
func (l *stepLog) pipe() (w *os.File, flush func(), _ error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	copied := make(chan struct{})
	go func() {
		defer r.Close()
		_, _ = io.Copy(l, r)
		close(copied)
		_, _ = io.Copy(io.Discard, r) // A log that cannot be written is no reason to stop the program.
	}()
	return w, func() {
		w.Close()
		select {
		case <-copied:
		case <-time.After(graceTime):
		}
	}, nil
}

// lastWords quotes the end of what the step has said.
func (l *stepLog) lastWords() string {
	const maxBytes, maxLines = 1 << 10, 5
	end := strings.ToValidUTF8(l.tail(min(l.gained.Load(), maxBytes)), "?")
	lines := strings.FieldsFunc(end, func(r rune) bool { return r == '\n' || r == '\r' })
	var quoted strings.Builder
	for _, line := range lines[max(len(lines)-maxLines, 0):] {
		quoted.WriteString("\n  | " + line)
	}
	return quoted.String()
}
