package spec

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/experiments"
)

// configure returns a method's defaults with some settings changed. Unless locate is set,
// paths stay as they were written.
func configure(method experiments.Method, changes []field, locate bool) (experiments.System, error) {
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
		if l, ok := system.(experiments.Locator); ok && locate {
			l.Locate(change.key, change.value.dir)
		}
	}
	return system, nil
}

func (f field) decodeInto(system experiments.System) error {
	return node{kind: mapNode, fields: []field{f}}.decode(system)
}

// hasSetting asks the decoder, because settingNames misses the empty defaults
// of fields tagged omitempty.
func hasSetting(method experiments.Method, key string) bool {
	return field{key: key}.decodeInto(method.New()) == nil || slices.Contains(settingNames(method), key)
}

// settingNames lists a method's settings for error messages.
func settingNames(method experiments.Method) []string {
	return slices.Sorted(maps.Keys(Defaults(method)))
}

// Defaults returns the method's settings, each with its default as JSON.
func Defaults(m experiments.Method) map[string]json.RawMessage {
	var settings map[string]json.RawMessage
	defaults, err := json.Marshal(m.New())
	if err != nil || json.Unmarshal(defaults, &settings) != nil {
		return nil // Loading a spec that uses the method says why.
	}
	// A setting that came after a method's release is left out at its default, so that old runs keep their identities.
	if system := reflect.Indirect(reflect.ValueOf(m.New())); system.Kind() == reflect.Struct && settings != nil {
		for _, f := range reflect.VisibleFields(system.Type()) {
			if key, ok := strings.CutSuffix(f.Tag.Get("json"), ",omitzero"); ok && key != "" && settings[key] == nil {
				settings[key], _ = json.Marshal(reflect.Zero(f.Type).Interface())
			}
		}
	}
	return settings
}
