package cli

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/reports/render"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A publisher keeps an experiment's page up to date, and the index that links it.
type publisher struct {
	log        *runlog.Log
	name, path string
	script     func() []byte
}

func newPublisher(ctx context.Context, log *runlog.Log, name string) publisher {
	return publisher{
		log: log, name: name, path: filepath.Join(log.Dir(), name, "index.html"),
		script: sync.OnceValue(func() []byte { return chartScript(ctx) }),
	}
}

// chartScript returns nil if the script cannot be had soon. The page then links it.
func chartScript(ctx context.Context) []byte {
	fetcher, err := download.NewFetcher()
	if err != nil {
		return nil
	}
	fetcher.Patience = 1500 * time.Millisecond
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	fetcher.Retrying = func(string, time.Duration) { cancel() } // No report waits for a busy server.
	script, err := fetcher.Read(ctx, render.ECharts)
	if err != nil {
		return nil
	}
	return script
}

// refresh rewrites the page, even after an interruption.
func (p publisher) refresh(ctx context.Context) (render.Report, error) {
	ctx = context.WithoutCancel(ctx)
	report, err := render.Read(ctx, p.log, p.name)
	if err != nil {
		return report, err
	}
	return report, errors.Join(
		whole.Write(p.path, 0o666, func(w io.Writer) error { return report.WriteHTML(ctx, w, p.log, p.script()) }),
		whole.Write(filepath.Join(p.log.Dir(), "index.html"), 0o666, func(w io.Writer) error { return render.WriteIndex(ctx, w, p.log) }))
}

// follow refreshes the page after each change, until ctx ends. It rests in
// between, so as to take no more than a twentieth of a core from training.
func (p publisher) follow(ctx context.Context, changed <-chan struct{}) {
	for {
		start := time.Now()
		_, _ = p.refresh(ctx) // The last refresh reports any fault that lasts.
		select {
		case <-ctx.Done():
			return
		case <-time.After(max(3*time.Second, 20*time.Since(start))):
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		}
	}
}
