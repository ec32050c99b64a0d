package download_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ctrltext/ctrltext/corpus/download"
)

const content = "one line\nand another\n"

var file = download.File{Path: "owner/repo/abc/data.txt", Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}

// serve returns a fetcher with an empty cache, whose mirror is the handler.
func serve(t *testing.T, handler http.HandlerFunc) *download.Fetcher {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &download.Fetcher{Cache: t.TempDir(), Mirror: server.URL + "/", Pause: time.Millisecond}
}

func send(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, text) }
}

func put(t *testing.T, dir, text string) {
	t.Helper()
	path := filepath.Join(dir, file.Path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, f *download.Fetcher) {
	t.Helper()
	if got, err := f.Read(t.Context(), file); err != nil || string(got) != content {
		t.Fatalf("got %q, %v", got, err)
	}
}

func wantRefusal(t *testing.T, f *download.Fetcher, why string) error {
	t.Helper()
	got, err := f.Read(t.Context(), file)
	if got != nil || !errors.Is(err, download.ErrUnavailable) {
		t.Fatalf("got %q, %v; want ErrUnavailable", got, err)
	}
	for _, part := range []string{why, file.URL(), download.MirrorVariable} {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q does not mention %q", err, part)
		}
	}
	if kept, _ := os.ReadDir(f.Cache); len(kept) > 0 {
		t.Errorf("the cache holds %v", kept)
	}
	return err
}

func TestDownloadsOnceAndMendsTheCache(t *testing.T) {
	var requests atomic.Int32
	f := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/"+file.Path {
			t.Errorf("asked for %s", r.URL.Path)
		}
		requests.Add(1)
		send(content)(w, r)
	})
	var last string
	f.Progress = func(name string, done, total int64) { last = fmt.Sprint(name, " ", done, " ", total) }
	wantContent(t, f)
	wantContent(t, f)
	if requests.Load() != 1 || last != "data.txt 21 21" {
		t.Errorf("%d requests, last progress %q", requests.Load(), last)
	}
	put(t, f.Cache, strings.ToUpper(content))
	wantContent(t, f)
	wantContent(t, f)
	if requests.Load() != 2 {
		t.Errorf("%d requests after the cache was damaged, want 2", requests.Load())
	}
}

func TestBadServers(t *testing.T) {
	for why, handler := range map[string]http.HandlerFunc{
		"404 Not Found":      http.NotFound,
		"after 5 of 21":      send(content[:5]),
		"longer than":        send(content + "x"),
		"it is damaged: its": send(strings.ToUpper(content)),
	} {
		t.Run(why, func(t *testing.T) { _ = wantRefusal(t, serve(t, handler), why) })
	}
}

func TestStalledServer(t *testing.T) {
	for _, sent := range []string{"", content[:5]} {
		f := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if sent != "" {
				send(sent)(w, r)
				w.(http.Flusher).Flush()
			}
			<-r.Context().Done()
		})
		f.Patience = 100 * time.Millisecond
		_ = wantRefusal(t, f, "sent nothing for 100ms")
	}
}

func TestErrorsHideTheMirrorsPassword(t *testing.T) {
	f := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	f.Mirror = strings.Replace(f.Mirror, "//", "//me:sesame@", 1)
	if err := wantRefusal(t, f, "me:xxxxx@"); strings.Contains(err.Error(), "sesame") {
		t.Error(err)
	}
}

func TestCancellingIsNotUnavailability(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	f := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := f.Read(ctx, file); !errors.Is(err, context.Canceled) || errors.Is(err, download.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}

func TestFolderMirror(t *testing.T) {
	mirror := t.TempDir()
	t.Setenv(download.MirrorVariable, mirror)
	f, err := download.NewFetcher()
	if err != nil {
		t.Skip(err)
	}
	f.Cache = t.TempDir()
	_ = wantRefusal(t, f, filepath.Join(mirror, file.Path)+": no such file")
	put(t, mirror, content[:20])
	_ = wantRefusal(t, f, "after 20 of 21")
	put(t, mirror, content)
	wantContent(t, f)

	f.Cache = filepath.Join(mirror, file.Path) // a file, so nothing can be cached
	wantContent(t, f)
}

func TestPublicAddresses(t *testing.T) {
	for path, want := range map[string]string{
		"o/r/c/a.txt":     "https://raw.githubusercontent.com/o/r/c/a.txt",
		"npm/p@1/dist.js": "https://cdn.jsdelivr.net/npm/p@1/dist.js",
	} {
		if got := (download.File{Path: path}).URL(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestABundledFileNeedsNoServer(t *testing.T) {
	f := serve(t, http.NotFound)
	f.Bundle = t.TempDir()
	put(t, f.Bundle, content)
	wantContent(t, f)
}
