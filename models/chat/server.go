package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	openai "github.com/sashabaranov/go-openai"

	"github.com/ctrltext/ctrltext/experiments"
)

// A server is where calls go. Nothing that it returns holds the key.
type server struct {
	url, key string
	client   *openai.Client
}

const (
	// firstPause is doubled at each retry, unless the server says how long to wait.
	firstPause = 500 * time.Millisecond
	// A longer wait, as for a day's quota, would look like a hang.
	maxRetryAfter = 15 * time.Minute
)

func (c Client) connect() (server, error) {
	key, err := c.key()
	retrying := &retryablehttp.Client{
		HTTPClient: &http.Client{
			Timeout:       time.Duration(c.Timeout),
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }, // The key is for this address alone.
		},
		RetryMax: c.Retries, RetryWaitMin: cmp.Or(c.pause, firstPause), RetryWaitMax: time.Minute,
		CheckRetry: mayPass, Backoff: retryablehttp.DefaultBackoff, ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	config := openai.DefaultConfig(key)
	config.BaseURL, config.HTTPClient = c.URL, completer{retrying, c.parameters()}
	return server{c.URL, key, openai.NewClientWithConfig(config)}, err
}

// mayPass gives up on a server that cannot be reached, so that a wrong address shows at once.
func mayPass(ctx context.Context, response *http.Response, err error) (bool, error) {
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" && !failed.Timeout() {
		return false, nil
	}
	if response != nil && response.StatusCode/100 == 3 || retryablehttp.DefaultBackoff(0, 0, 0, response) > maxRetryAfter {
		return false, nil
	}
	if response != nil && response.StatusCode == http.StatusRequestTimeout {
		return true, nil
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

// A completer adds parameters to each request. The library's own type knows only
// some servers' keys, and leaves out a temperature of 0.
type completer struct {
	client     *retryablehttp.Client
	parameters Extra
}

func (c completer) Do(request *http.Request) (*http.Response, error) {
	var body Extra
	if err := json.NewDecoder(request.Body).Decode(&body); err != nil {
		return nil, err
	}
	maps.Copy(body, c.parameters)
	maps.DeleteFunc(body, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	encoded, err := json.Marshal(body)
	completed := &retryablehttp.Request{Request: request}
	if err := cmp.Or(err, completed.SetBody(encoded)); err != nil {
		return nil, err
	}
	completed.SetResponseHandler(receive)
	return c.client.Do(completed)
}

// receive reads the body within its try. Some servers send their status before the model has
// begun, so a failure shows only later: as a broken body, or as an error in it.
func receive(response *http.Response) error {
	body, err := io.ReadAll(response.Body)
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	var reply struct {
		Error *json.RawMessage `json:"error"`
	}
	switch {
	case err != nil:
		return err
	case response.StatusCode/100 == 3:
		return fmt.Errorf("%s, but redirects are not followed", response.Status)
	case response.StatusCode == http.StatusOK && json.Unmarshal(body, &reply) == nil && reply.Error != nil:
		return errors.New(string(*reply.Error))
	}
	return nil
}

// call makes one call, with the retries that it takes to get a reply.
func (s server) call(ctx context.Context, model string, conversation Conversation) (Reply, error) {
	request := openai.ChatCompletionRequest{Model: model}
	for _, m := range conversation {
		request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: string(m.Role), Content: m.Text})
	}
	start := time.Now()
	response, err := s.client.CreateChatCompletion(ctx, request)
	r := Reply{Usage: experiments.Usage{Calls: 1, Time: time.Since(start), InputTokens: response.Usage.PromptTokens, OutputTokens: response.Usage.CompletionTokens}}
	if refusal, ok := errors.AsType[*openai.APIError](err); ok && refusal.Code == "content_filter" { // Azure's, for a prompt
		r.Ending = Refused
		return r, nil
	} else if err != nil {
		return r, s.explain(err)
	}
	if details := response.Usage.CompletionTokensDetails; details != nil {
		r.Usage.ReasoningTokens = details.ReasoningTokens
	}
	if r.Text, r.Ending = read(response); r.Ending == Empty {
		r.Usage.Empty = 1
	}
	r.Text, r.Usage.Models = s.hide(r.Text), []string{s.hide(cmp.Or(response.Model, model))}
	return r, nil
}

// explain drops the error itself, which may hold the key.
func (s server) explain(err error) error {
	message := err.Error()
	if refusal, ok := errors.AsType[*openai.APIError](err); ok {
		message = refusal.HTTPStatus + ": " + refusal.Message
	}
	if other, ok := errors.AsType[*openai.RequestError](err); ok {
		message = other.HTTPStatus + ": " + string(other.Body)
	}
	return fmt.Errorf("%s: %.400q", s.url, s.hide(message))
}

// hide leaves alone the short words that stand in for a key on local servers, since sentences hold them too.
func (s server) hide(text string) string {
	if len(s.key) < 8 {
		return text
	}
	return strings.NewReplacer(s.key, "[key]", strings.ReplaceAll(s.key, "/", `\/`), "[key]", url.QueryEscape(s.key), "[key]").Replace(text)
}
