package exec

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/corpus/text"
)

// A listener takes what a program writes during one step.
type listener interface {
	// listen stops at the end of the output, or at the first line that breaks the protocol.
	listen(ctx context.Context, output io.Reader, log io.Writer) error
	// complete fails if the program has ended too soon.
	complete() error
}

// run takes the program through one step. If replies is not nil, the program's input goes on with it.
func (p program) run(ctx context.Context, h header, lines []corpus.Instance, l listener, replies io.Reader) error {
	h.Protocol, h.Seed, h.Dir, h.Threads, h.Settings = Protocol, p.env.Seed, p.work, p.env.Threads(), p.system.Settings
	var content bytes.Buffer
	if err := cmp.Or(json.NewEncoder(&content).Encode(h), format.Export(&content, text.ConventionOf(p.env.Task, p.env.Train), lines)); err != nil {
		return err
	}
	input, err := newInput(p.work, h.Step, content.Bytes())
	if err != nil {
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
	ended := p.system.noteWrites(h.Step)
	err = p.execute(ctx, input, replies, stderr, l)
	ended(err == nil)
	if flush(); err == nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), os.Remove(input))
	}
	return p.system.failure(h.Step, err, log, input)
}

// execute returns once the program has ended.
func (p program) execute(ctx context.Context, input string, replies io.Reader, log *os.File, l listener) error {
	ctx, cancel := p.system.limited(ctx)
	defer cancel()
	stdin, err := openInput(input, replies)
	if err != nil {
		return err
	}
	stderr := log
	if t, fits := l.(training); fits && t.replies == nil {
		stderr = nil // One pipe keeps the log in order, but could break a long message.
	}
	running, err := p.system.start(ctx, stdin, stderr)
	if err != nil {
		return err
	}
	if err := l.listen(ctx, running, log); err != nil {
		err = cmp.Or(context.Cause(ctx), err)
		cancel()
		_ = running.wait() // It has just been killed.
		return err
	}
	status := running.wait()
	return cmp.Or(context.Cause(ctx), status, l.complete())
}

// openInput gives the program the file itself if it can, so that it may read and write in any order.
func openInput(path string, replies io.Reader) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil || replies == nil {
		return file, err
	}
	r, w, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	go func() {
		defer file.Close()
		defer w.Close()
		// A program that stops reading fails by its own exit status, or not at all.
		_, _ = io.Copy(w, io.MultiReader(file, replies))
		_, _ = io.Copy(io.Discard, replies)
	}()
	return r, nil
}
