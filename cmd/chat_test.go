package cmd_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/ctrltext/ctrltext/models/chat/chattest"
)

// wellBehaved serves a model that repeats the last line of what it is told, or grades everything 4.
func wellBehaved(t *testing.T) string {
	return chattest.New(t, func(w http.ResponseWriter, r chattest.Request) {
		if strings.Contains(r.Last(), "filled in") {
			chattest.Say(w, "content: 4\nstyle: 4\nfluency: 4\nbetter: a\nrank_a: 1\nrank_b: 2\nrank_c: 3")
		} else {
			chattest.Say(w, fmt.Sprintf("%s %.4x", r.Last()[strings.LastIndex(r.Last(), "\n")+1:], sha256.Sum256(fmt.Append(nil, r.Messages))))
		}
	}).URL
}

func TestChatPaysOnceThroughFaultsAndAKill(t *testing.T) {
	const key, inputs = "sk-never-to-be-stored", 40
	t.Setenv("TEST_KEY", key)
	var (
		mu       sync.Mutex
		answered = map[string]int{}
		held     int
	)
	halfway, killed := make(chan struct{}), make(chan struct{})
	server := chattest.New(t, func(w http.ResponseWriter, r chattest.Request) {
		mu.Lock()
		defer mu.Unlock()
		switch fault := len(r.Last()) % 8; {
		case r.HTTP.Header.Get("Authorization") != "Bearer "+key:
			w.WriteHeader(http.StatusUnauthorized)
		case r.Try == 0 && fault < 2:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		case r.Try == 0 && fault == 2:
			w.WriteHeader(http.StatusInternalServerError)
		case r.Try == 0 && fault < 5:
			chattest.Reply(w, `{"content": null}`, "stop")
		case len(answered) >= inputs/2 && held < 4:
			// Once all four calls are this slow, every earlier reply has been dealt with.
			if held++; held == 4 {
				close(halfway)
			}
			mu.Unlock()
			<-killed
			mu.Lock()
		default:
			answered[r.Last()]++
			chattest.Say(w, r.Last())
		}
	})
	release := sync.OnceFunc(func() { close(killed) })
	defer release()
	r := rig{t, t.TempDir()}
	r.must(os.WriteFile(filepath.Join(r.dir, "tiny.yaml"), fmt.Appendf(nil, `{datasets: sample-restaurant, test_sample: %d, metrics: verbatim,
  systems: [{use: chat, with: {url: %q, model: m, key_env: TEST_KEY, prompt: "{record} {reference}"}}]}`, inputs, server.URL), 0o666))
	out := filepath.Join(r.dir, "out")
	says := func(want string, flags ...string) {
		t.Helper()
		c := r.command(out)
		c.Args = append(c.Args, flags...)
		if output, err := c.CombinedOutput(); err != nil || !regexp.MustCompile(want).Match(output) || bytes.Contains(output, []byte(key)) {
			t.Fatalf("want %s: %v\n%s", want, err, output)
		}
	}

	first, ended := r.command(out), make(chan error)
	r.must(first.Start())
	go func() { ended <- first.Wait() }()
	select {
	case <-halfway:
		r.must(first.Process.Kill())
		if err := <-ended; err == nil {
			t.Fatal("the run has outlived its kill")
		}
		release()
	case err := <-ended:
		t.Fatal("the run has ended too soon:", err)
	}
	says(`chat: 20 calls, with about \d+ tokens in and at most 20480 out`, "--dry-run")
	says(`chat( §)? +100\.00`, "--set", "concurrency=9")

	if stored := r.query(out, `SELECT count(*) FROM outputs JOIN runs ON id = run WHERE method = 'chat' AND sentence != ''`); stored != fmt.Sprint(inputs) || len(answered) != inputs {
		t.Errorf("%s outputs are stored, of %d answers", stored, len(answered))
	}
	for prompt, n := range answered {
		if n != 1 {
			t.Errorf("%q was answered %d times", prompt, n)
		}
	}
	page, err := os.ReadFile(filepath.Join(out, "tiny", "index.html"))
	if r.must(err); !regexp.MustCompile(`calls to \S+mock-1.*Empty replies: \d(?s:.*)\{record\} \{reference\}`).Match(page) {
		t.Error("the report lacks the model, the count of empty replies or the prompt")
	}
	r.must(filepath.WalkDir(r.dir, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(key)) {
			t.Errorf("%s holds the key", path)
		}
		return err
	}))
}
