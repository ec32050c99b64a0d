package download_test

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus/download"
)

func zipped(t *testing.T, members map[string]string) string {
	var b strings.Builder
	archive := zip.NewWriter(&b)
	for name, content := range members {
		w, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = w.Write([]byte(content))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestArchivesArePinnedByTheirMembers(t *testing.T) {
	file := download.File{Path: "o/r/c/words.zip", Size: 1000, Members: map[string]string{"w/a": fmt.Sprintf("%x", sha256.Sum256([]byte("one")))}}
	got, err := serve(t, send(zipped(t, map[string]string{"w/a": "one", "extra": "two"}))).Unpack(t.Context(), file)
	if err != nil || !maps.Equal(got, map[string]string{"w/a": "one"}) {
		t.Errorf("got %v, %v", got, err)
	}
	for want, served := range map[string]string{
		"w/a is damaged":        zipped(t, map[string]string{"w/a": "One"}),
		"lacks w/a":             zipped(t, map[string]string{"w/b": "one"}),
		"not a valid zip":       "<html>",
		"longer than the limit": strings.Repeat("x", 1001),
	} {
		if _, err := serve(t, send(served)).Unpack(t.Context(), file); !errors.Is(err, download.ErrUnavailable) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
