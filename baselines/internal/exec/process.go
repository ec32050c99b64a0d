package exec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// graceTime is how long the pipes of a program that has ended are still read. A process
// that has left its group could hold them open for ever.
const graceTime = 5 * time.Second

// A process is a program that has started. When it ends, all that it has started ends too.
type process struct {
	output *os.File
	ended  chan struct{}
	status error // once it has ended
}

// start closes input, which is the program's from then on. Cancelling ctx kills the program.
// With no log, its standard error joins its output.
func (s *system) start(ctx context.Context, input, log *os.File) (*process, error) {
	defer input.Close()
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	context.AfterFunc(ctx, func() { r.Close() })
	cmd := exec.CommandContext(ctx, s.Command[0], s.Command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = s.Dir, input, w, log, ownGroup()
	if log == nil {
		cmd.Stderr = w
	}
	p, started := &process{output: r, ended: make(chan struct{})}, make(chan error)
	go func() {
		// Linux ends the program with the thread that has started it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.ended)
		err := cmd.Start()
		if started <- err; err == nil {
			p.status = cmd.Wait()
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // It fails if the group is empty already.
			_ = r.SetReadDeadline(time.Now().Add(graceTime))    // It fails if the pipe is closed already.
		}
	}()
	return p, <-started
}

// Read reads the program's standard output.
func (p *process) Read(buffer []byte) (int, error) {
	n, err := p.output.Read(buffer)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = io.EOF
	}
	return n, err
}

func (p *process) wait() error {
	<-p.ended
	return p.status
}

// limited returns the context of one step.
func (s *system) limited(ctx context.Context) (context.Context, context.CancelFunc) {
	limit := time.Duration(s.Timeout)
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf(`stopped after %s; if it needs longer, raise its "timeout"`, limit))
}

// failure tells the program's author what went wrong, and where to look.
func (s *system) failure(of step, cause error, log *stepLog, input string) error {
	return fmt.Errorf("%s: %s: %w%s\n  input: %s\n  log: %s", strings.Join(s.Command, " "), of, cause, log.lastWords(), input, log.file.Name())
}

// newInput creates the file for a step's input, by which a program's author can replay
// a failure. [os.CreateTemp] would keep it from colleagues.
func newInput(dir string, of step, content []byte) (string, error) {
	path := filepath.Join(dir, fmt.Sprintf("%s-%d.jsonl", of, rand.Uint32()))
	return path, os.WriteFile(path, content, 0o666)
}
