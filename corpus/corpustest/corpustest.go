// Package corpustest supplies records and datasets to tests.
package corpustest

import (
	"os"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/download"
)

// Load returns a built-in dataset without using the public address or the user's
// cache. If it is a real one and no mirror is set, the test is skipped.
func Load(t testing.TB, name string) *corpus.Dataset {
	t.Helper()
	info, err := corpus.Describe(name)
	if err != nil {
		t.Fatal(err)
	}
	mirror := os.Getenv(download.MirrorVariable)
	if mirror == "" && !info.Generated {
		t.Skipf("needs the real %s data: set %s to a copy of it", name, download.MirrorVariable)
	}
	data, err := corpus.Load(t.Context(), name, &download.Fetcher{Mirror: mirror})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Record reads tuples written as "Ann: name=Ann points=7 Bob: points=9", where a
// word that ends in a colon names the entity of those that follow.
func Record(text string) corpus.Record {
	var record corpus.Record
	entity := "it"
	for field := range strings.FieldsSeq(text) {
		if name, ok := strings.CutSuffix(field, ":"); ok {
			entity = name
			continue
		}
		typ, value, _ := strings.Cut(field, "=")
		record = append(record, corpus.Tuple{Type: typ, Value: value, Entity: entity})
	}
	return record
}
