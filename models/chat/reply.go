package chat

import (
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/ctrltext/ctrltext/experiments"
)

// An Ending says how a reply ended.
type Ending string

// The endings. A reply that is CutOff may have some text.
const (
	Complete Ending = "complete"
	CutOff   Ending = "cut off"
	Refused  Ending = "refused"
	Empty    Ending = "empty"
)

// A Reply is what a model has made of a conversation.
type Reply struct {
	// Text has no reasoning. It is empty if the model has given no answer.
	Text   string `json:"text"`
	Ending Ending `json:"ending"`
	// Usage includes the empty replies that came before this one.
	Usage experiments.Usage `json:"usage"`
}

// brokenOff has the reasons that servers give when a fault of their own has ended a reply halfway.
var brokenOff = []openai.FinishReason{"error", "abort", "insufficient_system_resource"}

// read follows the API's reference for a chat completion, where content may be null.
func read(response openai.ChatCompletionResponse) (text string, ending Ending) {
	if len(response.Choices) == 0 {
		return "", Empty
	}
	choice := response.Choices[0]
	text = choice.Message.Content
	for _, part := range choice.Message.MultiContent {
		if part.Type == openai.ChatMessagePartTypeText {
			text += part.Text
		}
	}
	switch text = withoutReasoning(text); {
	case choice.Message.Refusal != "" || choice.FinishReason == openai.FinishReasonContentFilter:
		return "", Refused
	case choice.FinishReason == openai.FinishReasonLength:
		return text, CutOff
	case text == "" || slices.Contains(brokenOff, choice.FinishReason):
		return "", Empty
	}
	return text, Complete
}

// withoutReasoning is for servers that leave it in the content. The opening tag is
// missing if the model's template has written it, and the closing one if it is cut off.
func withoutReasoning(content string) string {
	const opening, closing = "<think>", "</think>"
	if end := strings.LastIndex(content, closing); end >= 0 {
		content = content[end+len(closing):]
	}
	content, _, _ = strings.Cut(content, opening)
	return strings.TrimSpace(content)
}

// Total adds up what some replies have used.
func Total(replies []Reply) (sum experiments.Usage) {
	for _, r := range replies {
		sum = add(sum, r.Usage)
		switch r.Ending {
		case CutOff:
			sum.CutOff++
		case Refused:
			sum.Refused++
		}
	}
	return sum
}

func add(sum, u experiments.Usage) experiments.Usage {
	sum.Models = slices.Compact(slices.Sorted(slices.Values(slices.Concat(sum.Models, u.Models))))
	sum.Calls, sum.Empty, sum.Time = sum.Calls+u.Calls, sum.Empty+u.Empty, sum.Time+u.Time
	sum.InputTokens, sum.OutputTokens = sum.InputTokens+u.InputTokens, sum.OutputTokens+u.OutputTokens
	sum.ReasoningTokens += u.ReasoningTokens
	return sum
}
