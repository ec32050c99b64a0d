package datasets_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus/format"
)

// One file of a dataset, in either format, is replaced. The dataset is then refused
// with the place of the fault, or survives being saved and loaded again.
func FuzzDataset(f *testing.F) {
	f.Add(uint8(0), []byte(`{"record":[{"type":"t","value":"1","entity":"e"}],"sentence":"e has 1",`+
		`"reference_record":[{"type":"t","value":"2","entity":"f"}],"reference":"D is new"}`))
	f.Add(uint8(1), []byte("\xef\xbb\xbf{\"record\": 3}\r\n\r\n"))
	f.Add(uint8(2), []byte("name food\nname\n"))
	f.Add(uint8(3), []byte("\xff\xfeA\x00 \x00b\x00\n\x00B\x00"))
	f.Add(uint8(4), []byte("cafe\u0301 is\ropen\nD is new\n\n"))
	names := []string{"train.jsonl", "test.jsonl", "x_type.train.txt", "x_value.train.txt", "y_ref.train.txt", "y_aux.test.txt"}
	f.Fuzz(func(t *testing.T, which uint8, content []byte) {
		name := names[int(which)%len(names)]
		train, dev, test := tiny()
		var dir string
		if strings.HasSuffix(name, ".jsonl") {
			dir = saved(t, train, dev, test)
		} else {
			dir = parallel(t, false, train, dev, test)
		}
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			t.Fatal(err)
		}
		data, err := loadFolder(dir)
		if err != nil {
			if !strings.Contains(err.Error(), dir) {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		if len(content) > format.MaxLineBytes/8 {
			return // As JSON it may be too long to save.
		}
		again, err := loadFolder(saved(t, data.Train, data.Dev, data.Test))
		if err != nil || again.Hash != data.Hash {
			t.Fatalf("the saved dataset is another: %v", err)
		}
	})
}
