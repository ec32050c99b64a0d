package experiments

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// A Duration is a setting that is written as "90s" or "2h", or as a number of seconds.
type Duration time.Duration

// MarshalText implements [encoding.TextMarshaler].
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalJSON implements [encoding/json.Unmarshaler].
func (d *Duration) UnmarshalJSON(data []byte) error {
	text := strings.Trim(string(data), `"`)
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed <= 0 {
		return errors.New("expected a time above zero, such as 90s or 2h")
	}
	*d = Duration(parsed)
	return nil
}
