package exec

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/format"
	"github.com/ctrltext/ctrltext/experiments"
)

// maxCheckpointBytes limits the line that holds a checkpoint's outputs.
const maxCheckpointBytes = 16 << 20

func (p program) fit(ctx context.Context) error {
	h, t := header{Step: fitStep, Count: len(p.env.Train)}, training{env: p.env}
	if !p.system.Dev {
		return p.run(ctx, h, p.env.Train, t, nil)
	}
	replies, w := io.Pipe()
	defer w.Close()
	dev := format.Unanswered(p.env.Dev.Inputs())
	h.Dev, t.replies = len(dev), json.NewEncoder(w)
	return p.run(ctx, h, slices.Concat(p.env.Train, dev), t, replies)
}

// training follows a program that fits. What it writes is for its log, unless it is a message.
type training struct {
	env     *experiments.Env
	replies *json.Encoder // nil unless the program chooses checkpoints
}

func (training) complete() error { return nil }

// progressMessage may follow an unfinished line, such as a library's progress bar.
var progressMessage = regexp.MustCompile(`\{"progress": ?(\d[\d.e+-]*)\}\s*$`)

func (t training) listen(ctx context.Context, output io.Reader, log io.Writer) error {
	lines, buffered := bufio.NewReaderSize(output, maxCheckpointBytes), bufio.NewWriter(log)
	for {
		line, err := lines.ReadSlice('\n')
		if t.replies != nil && bytes.Contains(line, []byte(`"dev":`)) && bytes.Contains(line, []byte(`"update":`)) {
			if err := t.score(ctx, line); err != nil {
				return err
			}
		} else {
			_, _ = buffered.Write(t.withoutProgress(line)) // A log that cannot be written is no reason to stop the program.
		}
		if lines.Buffered() == 0 {
			_ = buffered.Flush()
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

func (t training) withoutProgress(line []byte) []byte {
	if !bytes.Contains(line, []byte("progress")) { // far quicker than the pattern
		return line
	}
	match := progressMessage.FindSubmatch(line)
	if match == nil {
		return line
	}
	done, _ := strconv.ParseFloat(string(match[1]), 64) // What is no number is no progress.
	t.env.Progress(share(done))
	return line[:len(line)-len(match[0])]
}

func (t training) score(ctx context.Context, line []byte) error {
	var checkpoint struct {
		Update int      `json:"update"`
		Dev    []string `json:"dev"`
	}
	if json.Unmarshal(line, &checkpoint) != nil {
		return fmt.Errorf(`it wrote %.80q, not {"update": 100, "dev": ["…", …]} in at most %d MiB`, line, maxCheckpointBytes>>20)
	}
	outputs := make([]corpus.Sentence, len(checkpoint.Dev))
	for i, sentence := range checkpoint.Dev {
		outputs[i] = corpus.Fields(sentence)
	}
	score, err := t.env.Dev.Score(ctx, checkpoint.Update, outputs)
	if err != nil {
		return err
	}
	return t.replies.Encode(struct {
		Score float64 `json:"score"`
	}{score})
}
