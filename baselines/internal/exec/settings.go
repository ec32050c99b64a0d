package exec

import (
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/ctrltext/ctrltext/experiments"
)

type system struct {
	Command words `json:"command"`
	// Dir is where the program starts, and what Command and Uses are relative to.
	Dir string `json:"dir"`
	// Uses lists the files and folders that the program reads.
	Uses []string `json:"files"`
	// Env lists the environment variables that its outputs depend on.
	Env  variables `json:"env,omitempty"`
	Fits bool      `json:"fit"`
	// Dev lets it have checkpoints scored while it fits.
	Dev             bool `json:"dev,omitzero"`
	Deterministic   bool `json:"deterministic"`
	ReferenceRecord bool `json:"reference_record"`
	// Timeout bounds each step.
	Timeout experiments.Duration `json:"timeout"`
	// Settings is the program's own business.
	Settings json.RawMessage `json:"settings"`
}

func defaults() *system {
	return &system{Command: words{}, Uses: []string{}, Timeout: experiments.Duration(time.Hour), Settings: json.RawMessage("{}")}
}

func (s *system) Validate() error {
	if len(s.Command) == 0 {
		return errors.New(`it needs a "command", such as [python3, system.py]`)
	}
	if s.Dev && (!s.Fits || s.Deterministic) {
		return errors.New(`"dev" is for a program that has "fit", and is not "deterministic"`)
	}
	return nil
}

func (s *system) UsesDev() bool { return s.Dev }

func (s *system) Declare() (deterministic, needsReferenceRecord bool) {
	return s.Deterministic, s.ReferenceRecord
}

// words is a command line. No shell reads it.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	var line string
	if json.Unmarshal(data, &line) == nil {
		if strings.ContainsAny(line, `"'|&;<>$`) {
			return errors.New("no shell reads the command; write it as a list, such as [python3, my system.py]")
		}
		*w = strings.Fields(line)
		return nil
	}
	if json.Unmarshal(data, (*[]string)(w)) != nil {
		return errors.New("expected a list, such as [python3, system.py]")
	}
	return nil
}
