package chat

import "time"

// Hasty returns the client with short pauses between its tries.
func (c Client) Hasty() Client {
	c.pause = time.Millisecond
	return c
}

var WithoutReasoning = withoutReasoning
