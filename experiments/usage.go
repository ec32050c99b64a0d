package experiments

import (
	"time"

	"github.com/ctrltext/ctrltext/corpus"
)

// Usage counts the calls to a model's server that some outputs have taken.
type Usage struct {
	// Models are as the server names them.
	Models []string `json:"models"`
	// Prompt is the text that each input is filled into.
	Prompt string `json:"prompt"`
	Calls  int    `json:"calls"`
	// OutputTokens includes ReasoningTokens.
	InputTokens     int `json:"input_tokens"`
	OutputTokens    int `json:"output_tokens"`
	ReasoningTokens int `json:"reasoning_tokens"`
	// Time adds up that of all calls, which may overlap.
	Time time.Duration `json:"nanoseconds"`
	// Empty counts the calls that came back with nothing, for no stated reason.
	Empty int `json:"empty"`
	// These count inputs. An Unanswered one has a copy of its reference for an output.
	CutOff     int `json:"cut_off"`
	Refused    int `json:"refused"`
	Unanswered int `json:"unanswered"`
}

// A Metered generator says what its last Generate has used. Reports show it.
type Metered interface {
	Usage() Usage
}

// A Quoter is a System that can tell, with no call to its server, what some inputs have
// yet to use. Its input tokens are an estimate, and its output tokens a limit, or 0 for none.
type Quoter interface {
	Quote(env *Env, inputs []corpus.Input) (Usage, error)
}
