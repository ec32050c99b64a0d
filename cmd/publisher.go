package cmd

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/internal/whole"
	"github.com/ctrltext/ctrltext/reports"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A publisher keeps an experiment's page up to date, and the index that links it.
type publisher struct {
	log               *runlog.Log
	name, path, index string
	script            func() []byte
}

func newPublisher(ctx context.Context, log *runlog.Log, out, name string) publisher {
	return publisher{
		log: log, name: name, path: filepath.Join(out, name, "index.html"), index: filepath.Join(out, "index.html"),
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
	script, err := fetcher.Read(ctx, reports.ECharts)
	if err != nil {
		return nil
	}
	return script
}

func (p publisher) read(ctx context.Context) (reports.Report, error) {
	return reports.Read(ctx, p.log, p.name)
}

func (p publisher) write(ctx context.Context, report reports.Report) error {
	var page, index bytes.Buffer
	if err := errors.Join(report.WriteHTML(ctx, &page, p.log, p.script()), reports.WriteIndex(ctx, &index, p.log)); err != nil {
		return err
	}
	return errors.Join(whole.WriteFile(p.path, page.Bytes(), 0o666), whole.WriteFile(p.index, index.Bytes(), 0o666))
}

// refresh rewrites the page, even after an interruption.
func (p publisher) refresh(ctx context.Context) (reports.Report, error) {
	ctx = context.WithoutCancel(ctx)
	report, err := p.read(ctx)
	if err != nil {
		return report, err
	}
	return report, p.write(ctx, report)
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
