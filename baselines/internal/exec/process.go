package exec

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
)

// logFile, in the run's folder, gets the program's standard error.
const logFile = "stderr.log"

// run takes the program through one step. a is nil if no answers are due.
func (p program) run(ctx context.Context, s step, lines []corpus.Instance, a *answers) error {
	// With a file for its input, a program may read and write in any order, and its
	// author can replay a failure.
	input, err := os.CreateTemp(p.work, string(s)+"-*.jsonl")
	if err != nil {
		return err
	}
	defer input.Close()
	if err := p.writeInput(input, s, lines); err != nil {
		return err
	}
	log, err := os.OpenFile(filepath.Join(p.work, logFile), os.O_CREATE|os.O_APPEND|os.O_RDWR, 0o666)
	if err != nil {
		return err
	}
	defer log.Close()
	start, err := log.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if err = p.execute(ctx, input, log, a); err == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), os.Remove(input.Name()))
	}
	return fmt.Errorf("%s: %s: %w%s\n  input: %s\n  log: %s",
		strings.Join(p.system.Command, " "), s, err, lastWords(log, start), input.Name(), log.Name())
}

func (p program) writeInput(file *os.File, s step, lines []corpus.Instance) error {
	h := header{Protocol, s, len(lines), p.env.Seed, p.work, p.env.Threads(), p.system.Settings}
	if err := json.NewEncoder(file).Encode(h); err != nil {
		return err
	}
	if err := format.WriteInstances(file, lines); err != nil {
		return err
	}
	_, err := file.Seek(0, io.SeekStart)
	return err
}

// execute returns once the program has ended, and takes all that it started with it.
func (p program) execute(ctx context.Context, input, log *os.File, a *answers) error {
	limit := time.Duration(p.system.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf(`stopped after %s; if it needs longer, raise its "timeout"`, limit))
	defer cancel()
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	defer r.Close()
	// A process that has left the group could hold the pipe open for ever.
	context.AfterFunc(ctx, func() { r.Close() })

	cmd := exec.CommandContext(ctx, p.system.Command[0], p.system.Command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = p.system.Dir, input, w, log, ownGroup()
	if a == nil {
		cmd.Stdout = log
	}
	err = cmd.Start()
	w.Close()
	if err != nil {
		return err
	}
	var (
		running sync.WaitGroup
		status  error
	)
	running.Go(func() {
		status = cmd.Wait()
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // It fails if the group is empty already.
	})
	if a == nil {
		running.Wait()
		return cmp.Or(context.Cause(ctx), status)
	}
	if err := a.read(r); err != nil {
		err = cmp.Or(context.Cause(ctx), err)
		cancel()
		running.Wait()
		return err
	}
	running.Wait()
	return cmp.Or(context.Cause(ctx), status, a.complete())
}

// lastWords quotes the end of what the log has gained since start.
func lastWords(log *os.File, start int64) string {
	const maxBytes, maxLines = 1 << 10, 5
	end, _ := log.Seek(0, io.SeekEnd) // The error that is being reported matters more.
	tail, _ := io.ReadAll(io.NewSectionReader(log, max(start, end-maxBytes), maxBytes))
	lines := strings.FieldsFunc(strings.ToValidUTF8(string(tail), "?"), func(r rune) bool { return r == '\n' || r == '\r' })
	var quoted strings.Builder
	for _, line := range lines[max(len(lines)-maxLines, 0):] {
		quoted.WriteString("\n  | " + line)
	}
	return quoted.String()
}
