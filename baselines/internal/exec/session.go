package exec

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// A session is a judge's program from its start to its end.
type session struct {
	*process
	input *os.File
	lines *lineReader
	log   *stepLog
	kill  func()
	// tidy is for after the program has ended.
	tidy func()
}

func (s scorer) open(ctx context.Context) (*session, error) {
	// Training may have taken hours since the metric got its version.
	for path, sum := range s.sums {
		if code.MatchString(path) && checksum(path) != sum {
			return nil, fmt.Errorf("%s has changed since the spec was read; run it again", path)
		}
	}
	log, err := openLog(s.dir)
	if err != nil {
		return nil, err
	}
	stderr, flush, err := log.pipe()
	if err != nil {
		return nil, errors.Join(err, log.file.Close())
	}
	ctx, kill := context.WithCancel(context.WithoutCancel(ctx))
	ended := s.system.noteWrites(scoreStep)
	n := &session{log: log, kill: kill, tidy: func() { flush(); ended(true) }}
	var stdin *os.File
	if stdin, n.input, err = os.Pipe(); err == nil {
		n.process, err = s.system.start(ctx, stdin, stderr)
	}
	if err != nil {
		kill()
		flush()
		return nil, errors.Join(err, n.input.Close(), log.file.Close())
	}
	n.lines = newLineReader(n.process)
	return n, nil
}

// ask wants each score to bear its instance's id, so that a line too many cannot shift the next run's scores.
func (n *session) ask(ctx context.Context, request []byte, instances []corpus.Instance) ([]experiments.Verdict, error) {
	defer context.AfterFunc(ctx, n.kill)()
	var sending sync.WaitGroup
	sending.Go(func() { _, _ = n.input.Write(request) }) // A program that does not read it gives no scores.
	verdicts := make([]experiments.Verdict, len(instances))
	for i, in := range instances {
		var reply struct {
			ID    string   `json:"id"`
			Score *float64 `json:"score"`
		}
		line, err := n.lines.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil, cmp.Or(n.wait(), fmt.Errorf("wrote %d scores for %d outputs", i, len(instances)))
		case err != nil:
			return nil, err
		case json.Unmarshal(line, &reply) != nil || reply.Score == nil || reply.ID != in.ID:
			return nil, n.lines.unexpected(line, fmt.Sprintf(`{"id": %q, "score": NUMBER}`, in.ID))
		}
		verdicts[i].Stats = []float64{*reply.Score, 1}
	}
	sending.Wait()
	return verdicts, nil
}

// end gives the program some time to end by itself.
func (n *session) end(patience time.Duration) {
	_ = n.input.Close()
	select {
	case <-n.ended:
	case <-time.After(patience):
	}
	n.kill()
	<-n.ended
	n.tidy()
}
