// Package chattest is a chat server for tests, on the loopback address.
package chattest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/ctrltext/ctrltext/models/chat"
)

// A Request is one call that the server has had.
type Request struct {
	Messages    chat.Conversation `json:"messages"`
	Temperature *float64          `json:"temperature"`
	MaxTokens   int               `json:"max_tokens"`
	Seed        *uint64           `json:"seed"`
	TopP        float64           `json:"top_p"`
	// Try counts the earlier calls with the same last message.
	Try  int           `json:"-"`
	HTTP *http.Request `json:"-"`
}

// Last returns the text that wants a reply.
func (r Request) Last() string { return r.Messages[len(r.Messages)-1].Text }

// A Server records its calls.
type Server struct {
	// URL ends in /v1.
	URL string

	mu       sync.Mutex
	requests []Request
}

// New serves until the test ends.
func New(t testing.TB, handle func(w http.ResponseWriter, r Request)) *Server {
	s, tries := &Server{}, map[string]int{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, raw *http.Request) {
		r := Request{HTTP: raw}
		if body, err := io.ReadAll(raw.Body); err != nil || json.Unmarshal(body, &r) != nil || raw.URL.Path != "/v1/chat/completions" {
			http.Error(w, "no such call", http.StatusBadRequest)
			return
		}
		s.mu.Lock()
		r.Try, s.requests = tries[r.Last()], append(s.requests, r)
		tries[r.Last()]++
		s.mu.Unlock()
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Requests returns the calls so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Reply writes a completion of 10 tokens in and 5 out, given the JSON of its message.
func Reply(w io.Writer, message, finishReason string) {
	fmt.Fprintf(w, `{"model": "mock-1", "choices": [{"message": %s, "finish_reason": %q}],
		"usage": {"prompt_tokens": 10, "completion_tokens": 5, "completion_tokens_details": {"reasoning_tokens": 2}}}`, message, finishReason)
}

// Say writes a complete reply.
func Say(w io.Writer, text string) {
	content, _ := json.Marshal(text) // Strings always encode.
	Reply(w, fmt.Sprintf(`{"content": %s}`, content), "stop")
}
