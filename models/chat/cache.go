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
	Reply Reply `json:"reply"`
}

// A request is all that a reply depends on.
type request struct {
	URL        string       `json:"url"`
	Model      string       `json:"model"`
	Parameters Extra        `json:"parameters"`
	Messages   Conversation `json:"messages"`
}

// request leaves out the limit on tokens unless the reply is cut off by it, so that
// raising the limit repeats only the calls that met it.
func (c Client) request(conversation Conversation, cutOff bool) request {
	if !cutOff {
		c.MaxTokens = 0
	}
	return request{strings.TrimRight(c.URL, "/"), c.Model, c.parameters(), conversation}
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
		// A reply that came after empty ones has their tokens too.
		if u := entry.Reply.Usage; cutOff || c.MaxTokens == 0 || u.OutputTokens <= c.MaxTokens*u.Calls {
			return entry.Reply, true
		}
	}
	return Reply{}, false
}

func (c Client) keep(conversation Conversation, reply Reply) error {
	entry := cached{c.request(conversation, reply.Ending == CutOff), reply}
	encoded, err := json.MarshalIndent(entry, "", "  ")
	return cmp.Or(err, whole.WriteFile(c.pathOf(entry.request), encoded, 0o666))
}
