package download_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ctrltext/ctrltext/corpus/download"
)

func refuse(status int, retryAfter string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", retryAfter)
		w.WriteHeader(status)
	}
}

func reset(w http.ResponseWriter, _ *http.Request) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_ = conn.(*net.TCPConn).SetLinger(0)
		_ = conn.Close()
	}
}

func breakOff(w http.ResponseWriter, r *http.Request) {
	send(content[:5])(w, r)
	w.(http.Flusher).Flush()
	panic(http.ErrAbortHandler)
}

func recordWaits(f *download.Fetcher) *[]time.Duration {
	var waits []time.Duration
	f.Retrying = func(_ string, wait time.Duration) { waits = append(waits, wait) }
	return &waits
}

func TestPassingFaultsAreTriedAgain(t *testing.T) {
	answers := []http.HandlerFunc{reset, breakOff, refuse(502, ""), refuse(429, "1"), refuse(503, "Mon, 02 Jan 2006 15:04:05 GMT"), send(content)}
	var requests atomic.Int32
	f := serve(t, func(w http.ResponseWriter, r *http.Request) { answers[requests.Add(1)-1](w, r) })
	f.Patience = 900 * time.Millisecond // A wait that the server asks for is not its silence.
	waits := recordWaits(f)
	wantContent(t, f)
	if want := []time.Duration{f.Pause, 2 * f.Pause, 4 * f.Pause, time.Second, 0}; !slices.Equal(*waits, want) {
		t.Errorf("waited %v, want %v", *waits, want)
	}
}

func TestLastingFaultsAreGivenUp(t *testing.T) {
	gone := httptest.NewServer(nil)
	gone.Close()
	for _, c := range []struct {
		why     string
		fetcher *download.Fetcher
		retries int
	}{
		{"500 Internal Server Error", serve(t, refuse(500, "")), 6},
		{"403 Forbidden", serve(t, refuse(403, "")), 0},
		{"asks for a wait of 1h0m0s", serve(t, refuse(429, "3600")), 0},
		{"connection refused", &download.Fetcher{Cache: t.TempDir(), Mirror: gone.URL, Pause: time.Millisecond}, 0},
	} {
		waits := recordWaits(c.fetcher)
		if _ = wantRefusal(t, c.fetcher, c.why); len(*waits) != c.retries {
			t.Errorf("%s: waited %v, want %d retries", c.why, *waits, c.retries)
		}
	}
}
