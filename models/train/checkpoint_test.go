package train

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/ctrltext/ctrltext/corpus/whole"
	"github.com/ctrltext/ctrltext/nn"
)

func TestLoadChecksWeights(t *testing.T) {
	path := filepath.Join(t.TempDir(), ModelFile)
	if err := Save(path, []nn.Tensor{(&nn.Scalar{2}).Tensor("x")}); err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(path)
	const header = `{"x":{"dtype":"F32","shape":[1,1],"data_offsets":[0,4]}}`
	for name, c := range map[string]struct {
		content []byte
		want    error
	}{
		"as saved":             {saved, nil},
		"of the first release": {[]byte(string(rune(len(header))) + "\x00\x00\x00\x00\x00\x00\x00" + header + "\x00\x00\x00\x40"), nil},
		"zeroed":               {append(bytes.Clone(saved[:len(saved)-4]), 0, 0, 0, 0), whole.Damaged{Path: path}},
		"cut short":            {saved[:len(saved)-1], whole.Damaged{Path: path}},
		"empty":                {nil, whole.Damaged{Path: path}},
	} {
		var x nn.Scalar
		if err := os.WriteFile(path, c.content, 0o666); err != nil {
			t.Fatal(err)
		}
		if err := Load(path, []nn.Tensor{x.Tensor("x")}); !errors.Is(err, c.want) || err == nil && x[0] != 2 {
			t.Errorf("%s: got %v and %v", name, x, err)
		}
	}
}
