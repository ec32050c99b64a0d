package spec

import (
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

func TestLevels(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "s.yaml", "datasets: a\nsystems: [{use: net, levels: [mid, high], sweep: {dim: [4]}}, {use: plain}]")
	spec := mustLoad(t, "s.yaml", "net.rate=1")
	checkRows(t, spec, `net/mid dim=4 {"dim":4,"rate":1}`, `net/high dim=4 {"dim":4,"rate":1}`, "plain {}")
	if e := spec.Systems[1]; e.Control != "high" || e.Family != "net" || spec.Systems[2].Control != "" {
		t.Errorf("got %+v", spec.Systems)
	}
}

func TestWhatDoesNotSuitADatasetIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	c, plain := catalog, catalog.Methods[1].New
	c.Methods = []experiments.Method{
		catalog.Methods[0],
		{Name: "describer", New: plain, Needs: experiments.Needs{Task: corpus.Describe}},
		{Name: "supervised", New: plain, Needs: experiments.Needs{Answers: true}},
		{Name: "lexical", New: plain, Needs: experiments.Needs{Language: true}},
		{Name: "controlled", New: plain, Needs: experiments.Needs{Controls: []corpus.Control{"high"}}},
		{Name: "file", New: plain, ReadyMade: true},
	}
	c.Metrics = []experiments.Metric{{Name: "m", Scores: []experiments.Score{{Name: "recall"}}, Needs: experiments.Needs{Task: corpus.Describe}}}
	for text, want := range map[string]string{
		"{use: describer, datasets: b}, {use: controlled, datasets: a}]": "",
		"{use: describer}]":                 `s.yaml:2: describer is for the task "describe", but the task of a is "rewrite"`,
		"{use: supervised}]":                "supervised needs human answers, which a lacks",
		"{use: lexical}]":                   "lexical needs general text and a lexicon",
		"{use: controlled}]":                "controlled needs the level high, but b has no levels",
		"{use: net, levels: [mid]}]":        "s.yaml:2: system net: b has no levels",
		"{use: net, levels: [medium]}]":     `a has no level "medium"; choose from mid, high`,
		"{use: file, levels: [mid, high]}]": "ready-made sentences answer one level",
		"{use: net}]\nmetrics: [recall]":    `s.yaml:3: the metric recall is for the task "describe"`,
	} {
		write(t, "s.yaml", "datasets: [a, b]\nsystems: ["+text)
		if _, err := Load("s.yaml", c); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
