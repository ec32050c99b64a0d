package chat_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/models/chat"
	"github.com/ctrltext/ctrltext/models/chat/chattest"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func clientOf(t *testing.T, s *chattest.Server) chat.Client {
	c := chat.Client{Settings: chat.Defaults(), Dir: t.TempDir()}
	c.URL, c.Model, c.Retries = s.URL, "mock", 3
	return c.Hasty()
}

func ask(ctx context.Context, c chat.Client, texts ...string) ([]chat.Reply, error) {
	var all []chat.Conversation
	for _, text := range texts {
		all = append(all, chat.Conversation{{Role: chat.User, Text: text}})
	}
	return c.Ask(ctx, all, func(float64) {})
}

func TestEachKindOfReply(t *testing.T) {
	cases := []struct {
		message, finish, text string
		ending                chat.Ending
	}{
		{`{"content": " Hello.\n"}`, "stop", "Hello.", chat.Complete},
		{`{"content": [{"type": "thinking", "thinking": []}, {"type": "text", "text": "Hello."}]}`, "stop", "Hello.", chat.Complete},
		{`{"content": "Hello.", "reasoning_content": "Hm."}`, "stop", "Hello.", chat.Complete},
		{`{"content": "<think>Hm.</think>\nHello."}`, "stop", "Hello.", chat.Complete},
		{`{"content": "Hel"}`, "length", "Hel", chat.CutOff},
		{`{"content": "<think>Hm"}`, "length", "", chat.CutOff},
		{`{"content": null, "reasoning_content": "Hm"}`, "length", "", chat.CutOff},
		{`{"content": null, "refusal": "No."}`, "stop", "", chat.Refused},
		{`{"content": "Hel"}`, "content_filter", "", chat.Refused},
		{`{"content": null}`, "stop", "", chat.Empty},
	}
	s := chattest.New(t, func(w http.ResponseWriter, r chattest.Request) {
		i, _ := strconv.Atoi(r.Last())
		chattest.Reply(w, cases[i].message, cases[i].finish)
	})
	c := clientOf(t, s)
	replies, err := ask(t.Context(), c, strings.Fields("0 1 2 3 4 5 6 7 8 9 0")...)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range append(cases, cases[0]) {
		if got := replies[i]; got.Text != want.text || got.Ending != want.ending {
			t.Errorf("%s: got %+v", want.message, got)
		}
	}
	// The empty reply is asked for four times, and the repeated question once.
	got := chat.Total(replies)
	want := experiments.Usage{Models: []string{"mock-1"}, Calls: 13, InputTokens: 130, OutputTokens: 65, ReasoningTokens: 26, Empty: 4, CutOff: 3, Refused: 2, Time: got.Time}
	if diff := cmp.Diff(want, got); diff != "" || len(s.Requests()) != 13 {
		t.Error(diff, len(s.Requests()))
	}
	for _, change := range []struct {
		what  string
		apply func(c *chat.Client)
		calls int
	}{
		{"patience", func(c *chat.Client) { c.Concurrency, c.Retries = 1, 0 }, 0},
		{"a higher limit", func(c *chat.Client) { c.MaxTokens++ }, 1},
		{"a limit that the reply passes", func(c *chat.Client) { c.MaxTokens = 4 }, 2},
		{"the model", func(c *chat.Client) { c.Model = "other" }, 2},
		{"the temperature", func(c *chat.Client) { c.Temperature = 1 }, 2},
		{"another key", func(c *chat.Client) { c.Extra = chat.Extra{"top_p": []byte("0.5")} }, 2},
	} {
		changed := c
		change.apply(&changed)
		if got := changed.Quote([]chat.Conversation{{{Role: chat.User, Text: "0"}}, {{Role: chat.User, Text: "4"}}}); got.Calls != change.calls {
			t.Errorf("%s: %d calls, want %d", change.what, got.Calls, change.calls)
		}
	}
}

func TestWhatIsSent(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "not-for-this-server")
	s := chattest.New(t, func(w http.ResponseWriter, _ chattest.Request) { chattest.Say(w, "a") })
	c := clientOf(t, s)
	_, greedy := ask(t.Context(), c, "a")
	c.Temperature, c.Extra = 0.5, chat.Extra{"top_p": []byte("0.9"), "max_tokens": []byte("null")}
	_, first := ask(t.Context(), c, "a")
	c.Seed = 7
	if _, err := ask(t.Context(), c, "a"); errors.Join(greedy, first, err) != nil {
		t.Fatal(greedy, first, err)
	}
	if r := s.Requests()[0]; *r.Temperature != 0 || r.Seed != nil || r.MaxTokens != 1024 || r.HTTP.Header.Get("Authorization") != "" {
		t.Errorf("got %+v", r)
	}
	if r := s.Requests()[2]; *r.Temperature != 0.5 || *r.Seed != 7 || r.MaxTokens != 0 || r.TopP != 0.9 {
		t.Errorf("got %+v", r)
	}
}

func TestSeedsThatAreNotSentShareNoReply(t *testing.T) {
	s := chattest.New(t, func(w http.ResponseWriter, _ chattest.Request) { chattest.Say(w, "a") })
	c := clientOf(t, s)
	c.Extra = chat.Extra{"seed": []byte("null"), "temperature": []byte("null")}
	for _, c.Seed = range []uint64{1, 2, 1} {
		if _, err := ask(t.Context(), c, "a"); err != nil {
			t.Fatal(err)
		}
	}
	if got := s.Requests(); len(got) != 2 || got[0].Seed != nil {
		t.Errorf("got %+v", got)
	}
}

func TestRunsAtOncePayOnce(t *testing.T) {
	s := chattest.New(t, func(w http.ResponseWriter, _ chattest.Request) {
		time.Sleep(20 * time.Millisecond)
		chattest.Say(w, "a")
	})
	c := clientOf(t, s)
	var runs sync.WaitGroup
	for range 3 {
		runs.Go(func() {
			if replies, err := ask(t.Context(), c, "a"); err != nil || replies[0].Text != "a" {
				t.Error(replies, err)
			}
		})
	}
	if runs.Wait(); len(s.Requests()) != 1 {
		t.Errorf("%d calls", len(s.Requests()))
	}
}

func TestRetryAfterTakesThePlaceOfThePause(t *testing.T) {
	s := chattest.New(t, func(w http.ResponseWriter, r chattest.Request) {
		if r.Try < 20 {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		chattest.Say(w, "a")
	})
	c := clientOf(t, s)
	c.Retries = 20 // The client's own pauses would add up to six minutes.
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if _, err := ask(ctx, c, "a"); err != nil {
		t.Error(err)
	}
}

func TestAFaultAfterTheStatusIsTriedAgain(t *testing.T) {
	s := chattest.New(t, func(w http.ResponseWriter, r chattest.Request) {
		switch {
		case r.Last() == "moved":
			http.Redirect(w, r.HTTP, "/elsewhere", http.StatusTemporaryRedirect)
		case r.Try == 0:
			w.Header().Set("Content-Length", "99")
			fmt.Fprint(w, "{")
		case r.Try == 1 || r.Last() == "broke":
			fmt.Fprint(w, `{"error": {"message": "no credit"}}`)
		case r.Try == 2:
			chattest.Reply(w, `{"content": "Hel"}`, "abort")
		default:
			chattest.Say(w, "Hello.")
		}
	})
	c := clientOf(t, s)
	if replies, err := ask(t.Context(), c, "a"); err != nil || replies[0].Text != "Hello." {
		t.Errorf("got %v, %v", replies, err)
	}
	for text, want := range map[string]string{"broke": "no credit", "moved": "307 Temporary Redirect"} {
		if _, err := ask(t.Context(), c, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if got := len(s.Requests()); got != 4+4+1 {
		t.Errorf("%d calls", got)
	}
}

func TestALongWaitIsAFailure(t *testing.T) {
	s := chattest.New(t, func(w http.ResponseWriter, _ chattest.Request) {
		w.Header().Set("Retry-After", "86400")
		http.Error(w, "come back tomorrow", http.StatusTooManyRequests)
	})
	if _, err := ask(t.Context(), clientOf(t, s), "a"); err == nil || !strings.Contains(err.Error(), "429 Too Many Requests: come back tomorrow") {
		t.Errorf("got %v", err)
	}
}

func TestAReplyOverItsLimitIsNotPaidForTwice(t *testing.T) {
	s := chattest.New(t, func(w http.ResponseWriter, _ chattest.Request) { chattest.Say(w, "a") })
	c := clientOf(t, s)
	c.MaxTokens = 1
	for range 2 {
		if _, err := ask(t.Context(), c, "a"); err != nil || len(s.Requests()) != 1 {
			t.Error(err, len(s.Requests()))
		}
	}
}

func TestAFailureKeepsTheCallsUnderWayAndHidesTheKey(t *testing.T) {
	const key = "sk-secret/0123456789"
	t.Setenv("TEST_KEY", key+"\n")
	started, refused := make(chan struct{}), make(chan struct{})
	s := chattest.New(t, func(w http.ResponseWriter, r chattest.Request) {
		if sent := r.HTTP.Header.Get("Authorization"); r.Last() == "bad" {
			<-started
			defer close(refused)
			http.Error(w, `{"error": {"message": "no such key: `+sent+" "+url.QueryEscape(key)+`"}}`, http.StatusUnauthorized)
		} else {
			close(started)
			<-refused
			chattest.Say(w, sent)
		}
	})
	c := clientOf(t, s)
	c.KeyEnv = "TEST_KEY"
	if _, err := ask(t.Context(), c, "slow", "bad"); err == nil || !strings.Contains(err.Error(), `401 Unauthorized: no such key: Bearer [key] [key]"; the replies so far are kept, and 1 calls remain`) {
		t.Errorf("got %v", err)
	}
	t.Setenv("TEST_KEY", "")
	if replies, err := ask(t.Context(), c, "slow"); err != nil || replies[0].Text != "Bearer [key]" {
		t.Errorf("got %v, %v", replies, err)
	}
	if _, err := ask(t.Context(), c, "new"); err == nil || !strings.Contains(err.Error(), "TEST_KEY") {
		t.Errorf("got %v", err)
	}
}

func TestSettingsThatWouldLogAKeyAreRefused(t *testing.T) {
	for _, given := range []string{
		`"url": ""`, `"url": "http://me:secret@127.0.0.1/v1"`, `"url": "http://127.0.0.1/v1?key=secret"`, `"url": "secret"`,
		`"key_env": "gsk_secret"`, `"settings": {"stream": true}`, `"concurrency": 0`,
	} {
		s := chat.Defaults()
		if err := json.Unmarshal([]byte(`{"url": "http://127.0.0.1/v1", "model": "m", `+given+"}"), &s); err != nil {
			t.Fatal(err)
		}
		if err := s.Validate(); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", given, err)
		}
	}
}

func TestNoReasoningIsTakenForAnAnswer(t *testing.T) {
	text := rapid.StringMatching(`[a-z <>/\n]{0,12}`).Filter(func(s string) bool { return !strings.Contains(s, "think>") })
	rapid.Check(t, func(t *rapid.T) {
		thought, answer := text.Draw(t, "thought"), text.Draw(t, "answer")
		for _, content := range []string{answer, "<think>" + thought + "</think>" + answer, thought + "</think>" + answer, answer + "<think>" + thought} {
			if got := chat.WithoutReasoning(content); got != strings.TrimSpace(answer) {
				t.Fatalf("%q gives %q", content, got)
			}
		}
	})
}
