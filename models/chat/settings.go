// Package chat asks a chat model, through any server that speaks OpenAI's API, and keeps each reply.
package chat

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
)

// Settings say which model to ask, and how. They never hold the key.
type Settings struct {
	URL   string `json:"url"`
	Model string `json:"model"`
	// KeyEnv names the environment variable that holds the key. With none, no key is sent.
	KeyEnv      string  `json:"key_env"`
	Temperature float64 `json:"temperature"`
	// MaxTokens limits each reply, reasoning included. With 0 it is not sent.
	MaxTokens int `json:"max_tokens"`
	// Extra has further keys for each request. A null takes one of ours away.
	Extra       Extra `json:"settings"`
	Concurrency int   `json:"concurrency"`
	Retries     int   `json:"retries"`
	// Timeout bounds each try.
	Timeout experiments.Duration `json:"timeout"`
}

// Extra is replaced whole when it is decoded, as any other setting is.
type Extra map[string]json.RawMessage

// UnmarshalJSON implements [json.Unmarshaler].
func (e *Extra) UnmarshalJSON(data []byte) error {
	*e = nil
	return json.Unmarshal(data, (*map[string]json.RawMessage)(e))
}

// Defaults has no address, so that no text leaves the machine unless its owner says where to.
func Defaults() Settings {
	return Settings{MaxTokens: 1024, Extra: Extra{}, Concurrency: 4, Retries: 8, Timeout: experiments.Duration(10 * time.Minute)}
}

// variableName has no small letters, so that a key cannot pass for one and be logged.
var variableName = regexp.MustCompile(`^([A-Z_][A-Z0-9_]*)?$`)

// Validate repeats no value, since a wrong one may be a key.
func (s Settings) Validate() error {
	switch u, err := url.Parse(s.URL); {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return errors.New(`it needs the "url" of a server, such as http://127.0.0.1:8080/v1`)
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return errors.New(`the "url" is logged, so it may hold no password or query; put a key in the variable that "key_env" names`)
	case strings.Contains(u.Path, "/chat/completions"):
		return errors.New(`the "url" ends before /chat/completions, usually in /v1`)
	case s.Model == "":
		return errors.New(`it needs a "model", as its server names it`)
	case !variableName.MatchString(s.KeyEnv):
		return errors.New(`"key_env" is the name of an environment variable in capitals, such as OPENAI_API_KEY, and not the key`)
	case s.Temperature < 0 || s.MaxTokens < 0 || s.Retries < 0 || s.Concurrency < 1:
		return errors.New(`"temperature", "max_tokens" and "retries" cannot be negative, and "concurrency" is at least 1`)
	}
	for _, key := range []string{"model", "messages", "stream", "n", "temperature", "max_tokens", "seed"} {
		if _, given := s.Extra[key]; given && !s.omits(key) {
			return fmt.Errorf(`%q cannot be given under "settings"`, key)
		}
	}
	return nil
}

// Samples says whether replies are drawn at random, as they are at a server's own temperature.
func (s Settings) Samples() bool { return s.Temperature > 0 || s.omits("temperature") }

func (s Settings) omits(key string) bool { return string(s.Extra[key]) == "null" }

// key fails if the variable is named, and empty.
func (s Settings) key() (string, error) {
	key := strings.TrimSpace(os.Getenv(s.KeyEnv))
	if key == "" && s.KeyEnv != "" {
		return "", fmt.Errorf("the environment variable %s, which should hold the key, is not set", s.KeyEnv)
	}
	return key, nil
}
