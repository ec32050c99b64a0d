package exec

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
)

// variables are the environment variables that a result depends on. Once decoded, each
// name is followed by a hash of its value, since a log is shared and a value may be a secret.
type variables []string

var variable = regexp.MustCompile(`^\w+(=unset|=sha256:[0-9a-f]{16})?$`)

func (v *variables) UnmarshalJSON(data []byte) error {
	bad := errors.New("expected a list of names of environment variables, such as [MODEL, TEMPERATURE]")
	if json.Unmarshal(data, (*[]string)(v)) != nil {
		return bad
	}
	for i, item := range *v {
		if !variable.MatchString(item) {
			return bad
		}
		if !strings.Contains(item, "=") {
			(*v)[i] = present(item)
		}
	}
	return nil
}

func present(name string) string {
	if value, set := os.LookupEnv(name); set {
		return fmt.Sprintf("%s=sha256:%.8x", name, sha256.Sum256([]byte(value)))
	}
	return name + "=unset"
}

// check refuses to use a stored run with other values than it had.
func (v variables) check() error {
	for _, item := range v {
		if name, _, _ := strings.Cut(item, "="); item != present(name) {
			return fmt.Errorf("the environment variable %s is not as it was for this run; set it so, or run the spec again", name)
		}
	}
	return nil
}
