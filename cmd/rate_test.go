package cmd_test

import (
	"bufio"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ctrltext/ctrltext/runs/runlog"
)

const studySpec = `
datasets: [sample-restaurant]
systems: [{use: rule}, {use: parrot}]
study: {systems: [rule, parrot], instances: 5, raters: 20}
`

// serveStudy starts the server, and returns its 20 raters' links by name.
func serveStudy(t *testing.T) (*exec.Cmd, map[string]string) {
	server := exec.CommandContext(t.Context(), "ctrltext", "rate", "serve", "study", "--listen", "127.0.0.1:0")
	stdout, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	links := map[string]string{}
	for lines := bufio.NewScanner(stdout); len(links) < 20; {
		if !lines.Scan() {
			t.Fatal("the server printed too few links: ", server.Wait())
		}
		name, link, _ := strings.Cut(lines.Text(), "\t")
		links[name] = link
	}
	return server, links
}

func TestKilledServerLosesNoAcknowledgedAnswer(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_CACHE_HOME", filepath.Join(t.TempDir(), "cache"))
	t.Setenv("CTRLTEXT_MIRROR", t.TempDir())
	if err := os.WriteFile("study.yaml", []byte(studySpec), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"run", "study.yaml"}, {"rate", "export", "study"}} {
		if out, err := exec.CommandContext(t.Context(), "ctrltext", args...).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
	}
	log, err := runlog.Open(t.Context(), "out")
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	study, err := log.Study(t.Context(), "study")
	if err != nil || len(study.Questions) != 10 {
		t.Fatalf("got %v, %v", study, err)
	}

	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	acknowledged, tokens := runlog.Ratings{}, map[string]string{}
	var mu sync.Mutex
	count := 0
	for _, killAt := range []int{30, 90, 150, 200} { // of 200 answers
		server, links := serveStudy(t)
		var raters sync.WaitGroup
		for rater, link := range links {
			if token := path.Base(link); tokens[rater] != "" && tokens[rater] != token {
				t.Errorf("the link of %s has changed", rater)
			}
			tokens[rater] = path.Base(link)
			raters.Go(func() {
				for i, q := range study.Questions {
					mu.Lock()
					done := acknowledged[q.ID][rater] != nil
					mu.Unlock()
					if done {
						continue
					}
					marks := runlog.Marks{1 + i%5, 1 + killAt%4, 1 + int(rater[len(rater)-1])%5}
					response, err := client.PostForm(link+q.ID, url.Values{
						"content": {fmt.Sprint(marks[0])}, "style": {fmt.Sprint(marks[1])}, "fluency": {fmt.Sprint(marks[2])},
					})
					if err != nil {
						return // The server is dead.
					}
					if response.Body.Close(); response.StatusCode != http.StatusSeeOther {
						t.Error(response.Status)
						return
					}
					mu.Lock()
					acknowledged.Set(q.ID, rater, marks)
					if count++; count == killAt {
						_ = server.Process.Kill()
					}
					mu.Unlock()
				}
			})
		}
		raters.Wait()
		_ = server.Process.Kill()
		_ = server.Wait()

		stored, err := log.Ratings(t.Context(), "study")
		if err != nil || count < killAt {
			t.Fatalf("%d answers were acknowledged: %v", count, err)
		}
		for question, answers := range acknowledged {
			for rater, marks := range answers {
				if !slices.Equal(stored[question][rater], marks) {
					t.Errorf("%s answered %s with %v, and the log has %v", rater, question, marks, stored[question][rater])
				}
			}
		}
	}
}
