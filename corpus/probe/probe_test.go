package probe_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/probe"
)

func maker(task corpus.Task, wording probe.Wording) *probe.Maker {
	var train []corpus.Instance
	for range 3 {
		train = append(train, corpustest.Instance("", "It serves tea . They serve it . It is not a quiet pub .", "", ""))
	}
	return probe.From(corpus.New(corpus.Info{Task: task}, train, nil, nil), wording)
}

func TestNegationDeniesVerbsAndMarksTheirClauses(t *testing.T) {
	m, x := maker(corpus.Describe, probe.ForTraining), corpustest.Record("Zizzi: name=Zizzi")
	seen := map[string]bool{}
	for range 200 {
		n := m.Negate(x, corpus.Fields("Zizzi serves tea daily . It is a quiet place , and is not cheap ."))
		var denied corpus.Sentence
		for i, token := range n.Sentence {
			if n.Denied[i] {
				denied = append(denied, token)
			}
		}
		if seen[denied.String()] = true; n.Whole {
			t.Errorf("%v has verbs that were not denied", n)
		}
	}
	if diff := cmp.Diff(map[string]bool{"never serves tea daily": true, "does not serve tea daily": true, "does n't serve tea daily": true}, seen); diff != "" {
		t.Error(diff)
	}
}

func TestSwapMisstatesOnlyWhatDiffers(t *testing.T) {
	m := maker(corpus.Describe, probe.ForAudit)
	s, misstated := m.Swap(corpustest.Record("Al: name=Al points=5 fouls=2 Bo: name=Bo points=5"), corpus.Fields("Al had 5 and 2 , and Bo 5"))
	if s.String() != "Bo had 5 and 2 , and Al 5" || !slices.Equal(misstated, corpustest.Record("Al: fouls=2")) {
		t.Errorf("got %q, %v", s, misstated)
	}
	for x, y := range map[string]string{
		"Al: name=Al points=5 Bo: name=Bo points=5":  "Al had 5 like Bo",
		"Al: name=Al points=5 Bo: name=Bo":           "Al and Bo had 5 each",
		"Al_Lee: name=Al_Lee points=5 Lee: name=Lee": "Al_Lee won , as Lee had 5",
	} {
		if s, _ := m.Swap(corpustest.Record(x), corpus.Fields(y)); s != nil {
			t.Errorf("%q is still true", s)
		}
	}
}

func TestEveryProbeDamagesAndLeavesTheDataAlone(t *testing.T) {
	names := map[string]bool{}
	for _, name := range []string{"sample-restaurant", "sample-basketball", "sample-formalization"} {
		data := corpustest.Load(t, name)
		before := fmt.Sprint(data.Test)
		all := probe.From(data, probe.ForAudit).Pairs(data.Test, 30)
		for _, p := range all {
			for i := range p.Instances {
				if names[p.Probe] = true; len(p.Damaged[i]) == 0 || slices.Equal(p.Intact[i], p.Damaged[i]) {
					t.Errorf("%s made %q of %q", p.Probe, p.Damaged[i], p.Intact[i])
				}
			}
		}
		if !cmp.Equal(all, probe.From(data, probe.ForAudit).Pairs(data.Test, 30)) || before != fmt.Sprint(data.Test) {
			t.Errorf("probing %s does not repeat, or changes it", name)
		}
	}
	if len(names) != 8 {
		t.Errorf("only these found work: %v", names)
	}
}

func TestProbesTakeAnySentence(t *testing.T) {
	tokens := rapid.SampledFrom([]string{"the", "and", ".", "is", "serves", "It", "A_b", "C", "not", "high", "beat"})
	rapid.Check(t, func(t *rapid.T) {
		in := corpus.Instance{Sentence: rapid.SliceOfN(tokens, 0, 8).Draw(t, "y")}
		for range rapid.IntRange(0, 3).Draw(t, "tuples") {
			in.Record = append(in.Record, corpus.Tuple{Type: "type", Value: tokens.Draw(t, "value"), Entity: tokens.Draw(t, "entity")})
		}
		for _, p := range maker(corpus.Describe, probe.ForAudit).Pairs([]corpus.Instance{in}, 1) {
			if len(p.Damaged[0]) == 0 {
				t.Fatalf("%s left nothing", p.Probe)
			}
		}
	})
}
