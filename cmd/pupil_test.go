package cmd_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
)

var pupilMethod = experiments.Method{Name: "pupil", Version: 1, Accelerated: true, New: func() experiments.System { return &pupil{} }}

// A pupil is a parrot with a stage, whose work scripts can hold up and disturb.
type pupil struct {
	Lesson lesson `json:"lesson"`
}

type lesson struct {
	Fail bool `json:"fail"`
}

func (p *pupil) Stage() experiments.Stage { return p.Lesson }

func (l lesson) Build(ctx context.Context, env *experiments.Env) error {
	if l.Fail {
		return errors.New("the lesson diverged")
	}
	return errors.Join(pause(ctx, "stage"), os.WriteFile(filepath.Join(env.Dir, "weights"), make([]byte, 1e6), 0o666))
}

func (p *pupil) Fit(ctx context.Context, env *experiments.Env) (experiments.Generator, error) {
	weights, err := os.ReadFile(filepath.Join(env.StageDir, "weights"))
	err = errors.Join(err, pause(ctx, "run"), os.WriteFile(filepath.Join(env.Dir, "weights"), weights, 0o666))
	return &parrot{Words: int(env.Seed) + len(os.Getenv("DRIFT"))}, err
}

// pause waits as long as the file hold-NAME exists, and shows that with held-NAME and held-NAME.PID.
func pause(ctx context.Context, name string) error {
	for ctx.Err() == nil {
		if _, err := os.Stat("hold-" + name); err != nil {
			break
		}
		if err := errors.Join(os.WriteFile("held-"+name, nil, 0o666), os.WriteFile(fmt.Sprint("held-", name, ".", os.Getpid()), nil, 0o666)); err != nil {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
	return ctx.Err()
}
