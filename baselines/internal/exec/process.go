package exec

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/corpus/text"
)

// run takes the program through one step. a is nil if no answers are due.
func (p program) run(ctx context.Context, s step, lines []corpus.Instance, a *answers) error {
	// With a file for its input, a program may read and write in any order, and its
	// author can replay a failure. [os.CreateTemp] would keep it from colleagues.
	input, err := os.OpenFile(filepath.Join(p.work, fmt.Sprintf("%s-%d.jsonl", s, rand.Uint32())), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer input.Close()
	if err := p.writeInput(input, s, lines); err != nil {
		return err
	}
	log, err := openLog(p.work)
	if err != nil {
		return err
	}
	defer log.file.Close()
	stderr, flush, err := log.pipe()
	if err != nil {
		return err
	}
	ended := p.system.noteWrites(s)
	err = p.execute(ctx, input, stderr, a)
	ended(err == nil)
	if flush(); err == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), os.Remove(input.Name()))
	}
	return fmt.Errorf("%s: %s: %w%s\n  input: %s\n  log: %s",
		strings.Join(p.system.Command, " "), s, err, log.lastWords(), input.Name(), log.file.Name())
}

func (p program) writeInput(file *os.File, s step, lines []corpus.Instance) error {
	h := header{Protocol, s, len(lines), p.env.Seed, p.work, p.env.Threads(), p.system.Settings}
	if err := json.NewEncoder(file).Encode(h); err != nil {
		return err
	}
	if err := format.Export(file, text.ConventionOf(p.env.Task, p.env.Train), lines); err != nil {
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
