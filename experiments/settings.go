package experiments

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// configure returns a method's defaults with some settings changed.
func configure(method Method, changes []field) (System, error) {
	system := method.New()
	for _, change := range changes {
		if !hasSetting(method, change.key) {
			return nil, change.unknown(method.Name+" setting", settingNames(method))
		}
		if change.value.kind == emptyNode {
			return nil, fmt.Errorf("%s: %s has no value", change.at, change.key)
		}
		if err := change.decodeInto(system); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", change.at, change.key, err)
		}
		if l, ok := system.(Locator); ok {
			l.Locate(change.key, change.value.dir)
		}
	}
	return system, nil
}

func (f field) decodeInto(system System) error {
	return node{kind: mapNode, fields: []field{f}}.decode(system)
}

// hasSetting asks the decoder, because settingNames misses the empty defaults
// of fields tagged omitempty.
func hasSetting(method Method, key string) bool {
	return field{key: key}.decodeInto(method.New()) == nil || slices.Contains(settingNames(method), key)
}

// settingNames lists a method's settings for error messages.
func settingNames(method Method) []string {
	return slices.Sorted(maps.Keys(method.Defaults()))
}

// Defaults returns the method's settings, each with its default as JSON.
func (m Method) Defaults() map[string]json.RawMessage {
	var settings map[string]json.RawMessage
	defaults, err := json.Marshal(m.New())
	if err != nil || json.Unmarshal(defaults, &settings) != nil {
		return nil // Loading a spec that uses the method says why.
	}
	return settings
}
