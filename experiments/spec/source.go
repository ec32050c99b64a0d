package spec

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ctrltext/ctrltext/experiments"
)

//go:embed specs/*.yaml published/*.yaml
var embedded embed.FS

// Shipped returns the names of the specs that are built into the program.
func Shipped() []string { return embeddedNames("specs") }

func embeddedNames(dir string) []string {
	files, _ := fs.Glob(embedded, dir+"/*.yaml") // The pattern is well formed.
	for i, file := range files {
		files[i] = strings.TrimSuffix(path.Base(file), ".yaml")
	}
	return files
}

// A source is a file of YAML, on disk or built in.
type source struct {
	path     string
	embedded bool
}

// findSpec resolves a shipped spec's name, or else a path relative to dir.
func findSpec(name, dir string) (source, error) {
	if slices.Contains(Shipped(), name) {
		return source{"specs/" + name + ".yaml", true}, nil
	}
	name = experiments.Resolve(dir, name)
	if _, err := os.Stat(name); err != nil {
		return source{}, fmt.Errorf("%w; the shipped specs are %s", err, strings.Join(Shipped(), ", "))
	}
	return source{path: name}, nil
}

func (s source) open() (io.ReadCloser, error) {
	if s.embedded {
		return embedded.Open(s.path)
	}
	return os.Open(s.path)
}

func (s source) read() (node, error) {
	file, err := s.open()
	if err != nil {
		return node{}, err
	}
	defer file.Close()
	decoded := transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
	text, err := io.ReadAll(io.LimitReader(decoded, maxBytes+1))
	if err != nil {
		return node{}, err
	}
	if len(text) > maxBytes {
		return node{}, fmt.Errorf("%s: a spec may have at most %d KiB", s.path, maxBytes>>10)
	}
	// The parser counts a CRLF after a comment as two lines, and takes the no-break
	// spaces of text pasted from a web page for letters.
	plain := strings.NewReplacer("\r\n", "\n", "\u00a0", " ").Replace(string(text))
	dir := filepath.Dir(s.path)
	if s.embedded {
		dir = "."
	}
	return parseYAML(plain, dir, func(line int) string {
		return fmt.Sprintf("%s:%d", s.path, line)
	})
}
