package exec

import (
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"time"
)

type system struct {
	Command words `json:"command"`
	// Dir is where the program starts, and what Command and Uses are relative to.
	Dir string `json:"dir"`
	// Uses lists the files and folders that the program reads.
	Uses []string `json:"files"`
	// Env lists the environment variables that its outputs depend on.
	Env             variables `json:"env,omitempty"`
	Fits            bool      `json:"fit"`
	Deterministic   bool      `json:"deterministic"`
	ReferenceRecord bool      `json:"reference_record"`
	// Timeout bounds each step.
	Timeout duration `json:"timeout"`
	// Settings is the program's own business.
	Settings json.RawMessage `json:"settings"`
}

func defaults() *system {
	return &system{Command: words{}, Uses: []string{}, Timeout: duration(time.Hour), Settings: json.RawMessage("{}")}
}

func (s *system) Validate() error {
	if len(s.Command) == 0 {
		return errors.New(`it needs a "command", such as [python3, system.py]`)
	}
	return nil
}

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

// A duration is written as "90s" or "2h", or as a number of seconds.
type duration time.Duration

func (d duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

func (d *duration) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `"`)
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed <= 0 {
		return errors.New("expected a time above zero, such as 90s or 2h")
	}
	*d = duration(parsed)
	return nil
}
