package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"syscall"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	// retries outlast a rate limit of a minute, as each pause is twice the last.
	retries = 6
	// maxRetryAfter is the longest wait that a server may ask for.
	maxRetryAfter = 5 * time.Minute
)

// client returns one that tries again, and calls pausing before each wait.
func (f *Fetcher) client(pausing func(time.Duration)) *retryablehttp.Client {
	return &retryablehttp.Client{
		HTTPClient: http.DefaultClient, CheckRetry: mayPass, ErrorHandler: retryablehttp.PassthroughErrorHandler,
		RetryMax: retries, RetryWaitMin: cmp.Or(f.Pause, time.Second), RetryWaitMax: maxRetryAfter,
		Backoff: func(least, most time.Duration, attempt int, resp *http.Response) time.Duration {
			wait := retryablehttp.DefaultBackoff(least, most, attempt, resp)
			pausing(wait)
			return wait
		},
	}
}

// mayPass says whether a failure is worth another try. Unlike the library's policy it
// gives up on a server that cannot be reached, so that having no network shows at once.
func mayPass(ctx context.Context, resp *http.Response, err error) (bool, error) {
	if resp == nil && !errors.Is(err, syscall.ECONNRESET) && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return false, nil
	}
	if wait := retryablehttp.DefaultBackoff(0, 0, 0, resp); wait > maxRetryAfter {
		return false, fmt.Errorf("the server answered %s, and asks for a wait of %v", resp.Status, wait.Round(time.Second))
	}
	return retryablehttp.DefaultRetryPolicy(ctx, resp, err)
}
