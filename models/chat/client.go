package chat

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ctrltext/ctrltext/experiments"
)

// A Role says who has written a message.
type Role string

// The roles, as the API names them.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
)

// A Message is one turn.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"content"`
}

// A Conversation ends with the message that wants a reply.
type Conversation []Message

// A Client never makes a call whose reply it has in Dir.
type Client struct {
	Settings
	Dir string
	// Seed is sent if the model samples.
	Seed uint64

	pause time.Duration // for tests
}

// parameters are the keys of a request besides its model and messages.
func (c Client) parameters() Extra {
	all := Extra{"temperature": fmt.Append(nil, c.Temperature)}
	if c.Samples() {
		all["seed"] = fmt.Append(nil, c.Seed)
	}
	if c.MaxTokens > 0 {
		all["max_tokens"] = fmt.Append(nil, c.MaxTokens)
	}
	maps.Copy(all, c.Extra)
	return all
}

// sort returns the replies that are cached, and the places of the conversations that lack one.
// first has for each conversation the place of the first that is the same.
func (c Client) sort(conversations []Conversation) (replies []Reply, missing, first []int) {
	replies, first = make([]Reply, len(conversations)), make([]int, len(conversations))
	places := map[string]int{}
	for i, conversation := range conversations {
		key := fmt.Sprintf("%q", conversation)
		var known bool
		if first[i], known = places[key]; known {
			continue
		}
		first[i], places[key] = i, i
		if replies[i], known = c.recall(conversation); !known {
			missing = append(missing, i)
		}
	}
	return replies, missing, first
}

// Quote counts the calls that Ask would make, at four bytes a token and four tokens for each message's frame.
func (c Client) Quote(conversations []Conversation) experiments.Usage {
	_, missing, _ := c.sort(conversations)
	usage := experiments.Usage{Calls: len(missing), OutputTokens: len(missing) * c.MaxTokens}
	for _, i := range missing {
		for _, m := range conversations[i] {
			usage.InputTokens += 4 + len(m.Text)/4
		}
	}
	return usage
}

// Ask returns a reply for each conversation. A repeated one is asked once, and has no usage of its own.
func (c Client) Ask(ctx context.Context, conversations []Conversation, progress func(done float64)) ([]Reply, error) {
	replies, missing, first := c.sort(conversations)
	if len(missing) > 0 {
		s, err := c.connect()
		if err = cmp.Or(err, os.MkdirAll(c.Dir, 0o777)); err != nil {
			return nil, err
		}
		// After a failure no call starts, but those under way are paid for, and so go on.
		calls, failed := errgroup.WithContext(ctx)
		calls.SetLimit(c.Concurrency)
		var mu sync.Mutex
		left := len(missing)
		for _, i := range missing {
			calls.Go(func() (err error) {
				if failed.Err() != nil {
					return nil
				}
				if replies[i], err = c.ask(ctx, s, conversations[i]); err == nil {
					mu.Lock()
					defer mu.Unlock()
					left--
					progress(1 - float64(left)/float64(len(conversations)))
				}
				return err
			})
		}
		if err := calls.Wait(); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			return nil, fmt.Errorf("%w; the replies so far are kept, and %d calls remain", err, left)
		}
	}
	for i, j := range first {
		if i != j {
			replies[i] = Reply{Text: replies[j].Text, Ending: replies[j].Ending}
		}
	}
	return replies, nil
}

// asking has a mutex for each request, so that runs which send the same one at once pay for it once.
var asking sync.Map

// ask takes an empty reply for a passing fault: it asks again, and never keeps one.
func (c Client) ask(ctx context.Context, s server, conversation Conversation) (reply Reply, err error) {
	turn, _ := asking.LoadOrStore(c.pathOf(c.request(conversation, false)), new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()
	if kept, ok := c.recall(conversation); ok {
		return kept, nil
	}
	for range c.Retries + 1 {
		used := reply.Usage
		if reply, err = s.call(ctx, c.Model, conversation); err != nil {
			return reply, err
		}
		if reply.Usage = add(used, reply.Usage); reply.Ending != Empty {
			return reply, c.keep(conversation, reply)
		}
	}
	return reply, nil
}
