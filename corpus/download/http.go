package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"time"
)

// get downloads a file. It limits each silence rather than the whole transfer,
// so that a slow link succeeds and a dead one fails soon.
func (f *Fetcher) get(ctx context.Context, address string, file File) ([]byte, error) {
	patience := cmp.Or(f.Patience, 15*time.Second)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server sent nothing for %v", patience)) })
	defer watchdog.Stop()

	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the address
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), errors.Unwrap(err))
	}
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", resp.Status)
	}

	var done int64
	data, err := file.read(io.TeeReader(resp.Body, counter(func(n int) {
		watchdog.Reset(patience)
		done += int64(n)
		if f.Progress != nil {
			f.Progress(path.Base(file.Path), min(done, file.Size), file.Size)
		}
	})))
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	if f.Progress != nil && done < file.Size { // An archive's size is only a limit.
		f.Progress(path.Base(file.Path), file.Size, file.Size)
	}
	return data, nil
}

// A counter is a writer that reports the length of each write.
type counter func(n int)

func (c counter) Write(p []byte) (int, error) {
	c(len(p))
	return len(p), nil
}

// redacted hides the password of a mirror's address, since errors are logged.
func redacted(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return MirrorVariable
	}
	return u.Redacted()
}
