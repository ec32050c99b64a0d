package download

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

// get downloads a file. It limits each silence rather than the whole transfer,
// so that a slow link succeeds and a dead one fails soon.
func (f *Fetcher) get(ctx context.Context, address string, file File) ([]byte, error) {
	patience := cmp.Or(f.Patience, 15*time.Second)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server sent nothing for %v", patience)) })
	defer watchdog.Stop()

	req, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the address
	}
	name := path.Base(file.Path)
	var body []byte
	// The handler reads the body, so that a transfer which breaks off is tried again too.
	req.SetResponseHandler(func(resp *http.Response) (err error) {
		if resp.StatusCode != http.StatusOK {
			return nil
		}
		var done int64
		body, err = io.ReadAll(io.TeeReader(io.LimitReader(resp.Body, file.Size+1), counter(func(n int) {
			watchdog.Reset(patience)
			if done += int64(n); f.Progress != nil && done < file.Size {
				f.Progress(name, done, file.Size)
			}
		})))
		return err
	})
	resp, err := f.client(func(wait time.Duration) {
		watchdog.Reset(wait + patience)
		if f.Retrying != nil {
			f.Retrying(name, wait)
		}
	}).Do(req)
	if resp != nil {
		defer func() { _ = resp.Body.Close() }()
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", resp.Status)
	}
	data, err := file.read(bytes.NewReader(body))
	if err == nil && f.Progress != nil {
		f.Progress(name, file.Size, file.Size)
	}
	return data, err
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
