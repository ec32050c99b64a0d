package chat

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ctrltext/ctrltext/corpus/whole"
)

// DirIn returns where replies are kept within an output folder's shared one.
func DirIn(shared string) string { return filepath.Join(shared, "chat") }

// A cached reply lies in a file of its own, so that any process on any host may add one.
type cached struct {
	request
	// MaxTokens is the limit that it was asked for with.
	MaxTokens int   `json:"max_tokens"`
	Reply     Reply `json:"reply"`
}

// A request is all that a reply depends on.
type request struct {
	URL        string       `json:"url"`
	Model      string       `json:"model"`
	Parameters Extra        `json:"parameters"`
	Messages   Conversation `json:"messages"`
	// Draw keeps apart the samples of runs whose seed is not sent.
	Draw uint64 `json:"draw,omitzero"`
}

// request leaves out the limit on tokens unless the reply is cut off by it, so that
// raising the limit repeats only the calls that met it.
func (c Client) request(conversation Conversation, cutOff bool) request {
	if !cutOff {
		c.MaxTokens = 0
	}
	r := request{URL: strings.TrimRight(c.URL, "/"), Model: c.Model, Parameters: c.parameters(), Messages: conversation}
	if c.Samples() && c.omits("seed") {
		r.Draw = c.Seed
	}
	return r
}

func (c Client) pathOf(r request) string {
	encoded, _ := json.Marshal(r) // Its parameters have been decoded from JSON.
	return filepath.Join(c.Dir, fmt.Sprintf("%.16x.json", sha256.Sum256(encoded)))
}

// recall takes a damaged file for a missing one.
func (c Client) recall(conversation Conversation) (Reply, bool) {
	for _, cutOff := range []bool{true, false} {
		var entry cached
		content, err := os.ReadFile(c.pathOf(c.request(conversation, cutOff)))
		if err != nil || json.Unmarshal(content, &entry) != nil {
			continue
		}
		// Only a lower limit could have changed it. Some servers count tokens that no limit covers.
		if isLower := c.MaxTokens > 0 && (entry.MaxTokens == 0 || c.MaxTokens < entry.MaxTokens); !isLower || entry.Reply.Usage.OutputTokens <= c.MaxTokens {
			return entry.Reply, true
		}
	}
	return Reply{}, false
}

func (c Client) keep(conversation Conversation, reply Reply) error {
	entry := cached{c.request(conversation, reply.Ending == CutOff), c.MaxTokens, reply}
	encoded, err := json.MarshalIndent(entry, "", "  ")
	return cmp.Or(err, whole.WriteFile(c.pathOf(entry.request), encoded, 0o666))
}
