// Package corpustest supplies records and datasets to tests.
package corpustest

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/datasets"
	"github.com/ctrltext/ctrltext/corpus/download"
)

// Load returns a built-in dataset without using the public address or the user's
// cache. If it is a real one and no mirror is set, the test is skipped.
func Load(t testing.TB, name string) *corpus.Dataset {
	t.Helper()
	all := datasets.Builtin()
	source, mirror := all[slices.IndexFunc(all, func(s datasets.Source) bool { return s.Name == name })], os.Getenv(download.MirrorVariable)
	if mirror == "" && !source.Generated {
		t.Skipf("needs the real %s data: set %s to a copy of it", name, download.MirrorVariable)
	}
	data, err := source.Load(t.Context(), &download.Fetcher{Mirror: mirror})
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

// Instance reads x, y, x′ and y′, with records as for [Record].
func Instance(x, y, xRef, yRef string) corpus.Instance {
	return corpus.Instance{
		Input:    corpus.Input{Record: Record(x), Reference: corpus.Fields(yRef), ReferenceRecord: Record(xRef)},
		Sentence: corpus.Fields(y),
	}
}
