package render

import (
	"strings"
	"testing"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/text"
	"github.com/ctrltext/ctrltext/experiments"
)

func TestOutputsArePainted(t *testing.T) {
	ann, bob := corpus.Tuple{Type: "NAME", Value: "Ann_Lee", Entity: "Ann_Lee"}, corpus.Tuple{Type: "NAME", Value: "Bob", Entity: "Bob"}
	lee := corpus.Tuple{Type: "NAME", Value: "Lee", Entity: "Lee"}
	points, steals, rating := corpus.Tuple{Type: "PTS", Value: "5"}, corpus.Tuple{Type: "STL", Value: "5"}, corpus.Tuple{Type: "rating", Value: "high"}
	in := corpus.Instance{Input: corpus.Input{
		Record: corpus.Record{ann, points}, ReferenceRecord: corpus.Record{bob, lee, rating}, Reference: corpus.Fields("Bob , highly rated , had 9 points ."),
	}}
	type findings = []experiments.Finding
	found := func(kind experiments.FindingKind, tuple corpus.Tuple, places ...int) experiments.Finding {
		return experiments.Finding{Kind: kind, Tuple: tuple, Places: places}
	}
	const stated, wrong, stale, missing = experiments.Stated, experiments.Wrong, experiments.Stale, experiments.Missing
	for _, c := range []struct {
		name, written, read string
		judge, matcher      findings
		want                string
	}{
		{"one number, right and wrong", "Ann_Lee had 5 points and 5 steals", "", findings{found(stated, points, 2), found(wrong, steals, 5)}, findings{found(stated, ann, 0), found(stated, points, 2, 5)},
			"stated:Ann Lee|kept:had|stated:5|kept:points|wrong:5"},
		{"the same without places", "had 5 points and 5 steals", "", findings{found(stated, points), found(wrong, steals)}, nil, "kept:had|kept:points"},
		{"a paraphrase", "Lee , highly rated , had points", "", findings{found(stale, rating, 2, 3)}, nil, "kept:,|stale:highly rated|kept:, had points"},
		{"a paraphrase without places", "Lee , highly rated , had points", "", findings{found(stale, rating)}, nil, ""},
		{"a name that no judge reads", "Bob had 5", "", findings{found(stated, points, 2)}, nil, "stale:Bob|kept:had|stated:5"},
		{"a judge overrules a match", "5 steals", "", findings{found(missing, points)}, findings{found(stated, points, 0)}, ""},
		{"ordinary text", "Ann Lee didn't get five points.", "Ann_Lee did n't get 5 points .", findings{found(stated, ann, 0), found(stated, points, 4, 99)}, nil,
			"stated:Ann Lee|stated:five|kept:points."},
	} {
		readings := []reading{{findings: c.judge}, {findings: c.matcher}}
		if c.read != "" {
			readings[0].tokens = corpus.Fields(c.read)
		}
		shown := text.Convention{}.Plain(corpus.Fields(c.written))
		e := &example{instance: in, reference: paintReference(in, text.Convention{}.Plain(in.Reference))}
		o := table{}.output(e, corpus.Fields(c.written), shown, readings)
		var painted []string
		var whole string
		for _, s := range o.Text {
			with, words, _ := strings.Cut(string(s), ":")
			if whole += words; with != "" {
				painted = append(painted, string(s))
			}
		}
		if got := strings.Join(painted, "|"); got != c.want || whole != shown {
			t.Errorf("%s: got %s, in %q", c.name, got, whole)
		}
		if strings.HasPrefix(c.written, "Bob") && len(o.Errors[stale]) != 1 {
			t.Errorf("%s: the errors are %v", c.name, o.Errors)
		}
	}
}
