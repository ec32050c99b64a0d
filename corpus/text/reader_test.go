package text_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/text"
)

func TestReading(t *testing.T) {
	reader := text.For(corpus.New(corpus.Info{Task: corpus.Describe}, []corpus.Instance{
		corpustest.Instance("Fern: name=Fern kids=not_family_friendly", "The inn Fern is not_family_friendly , but may be .", "", ""),
		corpustest.Instance("Old_Oak_Two: name=Old_Oak_Two price=high", "Old_Oak_Two is n't high , and/or low .", "", ""),
	}, nil, nil))
	in := corpustest.Instance("Old_Oak: name=Old_Oak kids=family_friendly price=high chef=May food=Thai stars=5 land=US grade=C", "", "Fern: name=Fern", "Try Fern center.")
	for written, want := range map[string]string{
		"":                                      "",
		"Old_Oak  is family_friendly .":         "Old_Oak is family_friendly .",
		"old oak isn’t Family-Friendly.":        "Old_Oak is n't family_friendly .",
		"the inn old_oak serves thai .":         "The inn Old_Oak serves Thai .",
		"THE INN OLD OAK SERVES THAI.":          "The inn Old_Oak serves Thai .",
		"Old Oak serves thai and/or High <unk>": "Old_Oak serves Thai and/or high <unk>",
		"Try Old_Oak center.":                   "Try Old_Oak center.",
		// None of these states a value of x.
		"it may rain.":                  "it may rain .",
		"Tell us of C++, 4,5 or 5.000.": "Tell us of C++ , 4,5 or 5.000 .",
		"It is not family friendly.":    "It is not_family_friendly .",
		"Old Oak Two is high-priced.":   "Old_Oak_Two is high-priced .",
		"It may have 50, -5 or 5.5.":    "It may have 50 , -5 or 5.5 .",
		"Two Old Oaks, and Thailand.":   "Two Old Oaks , and Thailand .",
	} {
		if got := reader.Read(in, corpus.Fields(written)); got.String() != want {
			t.Errorf("%q: got %q, want %q", written, got, want)
		}
	}
}

func TestWhatWasWrittenIsReadBack(t *testing.T) {
	for _, name := range []string{"sample-restaurant", "sample-basketball"} {
		d := corpustest.Load(t, name)
		reader := text.For(d)
		rapid.Check(t, func(t *rapid.T) {
			// Two sentences, so that the output is none that the instance holds.
			in, other := rapid.SampledFrom(d.Test).Draw(t, "instance"), rapid.SampledFrom(d.Train).Draw(t, "other")
			tokens := slices.Concat(in.Sentence, other.Sentence)
			in.Sentence, in.Record = nil, slices.Concat(in.Record, other.Record)
			for _, written := range []string{tokens.String(), reader.Plain(tokens), strings.ReplaceAll(reader.Plain(tokens), "'", "’")} {
				if got := reader.Read(in, corpus.Fields(written)); !slices.Equal(got, tokens) {
					t.Fatalf("%q: got %q", written, got)
				}
			}
			if got := reader.Read(in, corpus.Fields(strings.ToLower(reader.Plain(tokens)))); !slices.Equal(got.Lower(), tokens.Lower()) {
				t.Fatalf("in lower case: got %q", got)
			}
		})
	}
}

func TestReadingTwiceChangesNothing(t *testing.T) {
	parts := []string{"Old", "oak", "Two", "the", "is", "n't", "'s", "5", "20", "£", "é", "J.R.", "-", "_", ".", ",", "(", ")", `"`, "’", "„", "“", "%", " ", " ", " ", " "}
	for _, sentence := range []string{"The Old_Oak is low-priced .", "The Old_Oak won 5 - 20 ."} {
		in := corpustest.Instance("Old_Oak: name=Old_Oak n=5", sentence, "Two: name=Two", "Try Two .")
		reader := text.For(corpus.New(corpus.Info{Task: corpus.Describe}, []corpus.Instance{in}, nil, nil))
		rapid.Check(t, func(t *rapid.T) {
			once := reader.Read(in, corpus.Fields(strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 12).Draw(t, "parts"), "")))
			if twice := reader.Read(in, once); !slices.Equal(once, twice) {
				t.Fatalf("%q became %q", once, twice)
			}
		})
	}
}

func TestMisfit(t *testing.T) {
	for _, name := range []string{"sample-restaurant", "sample-basketball", "sample-simplification"} {
		test := corpustest.Load(t, name).Test
		var inputs []corpus.Input
		var answers []corpus.Sentence
		for _, in := range test {
			inputs, answers = append(inputs, in.Input), append(answers, in.Sentence)
		}
		reversed := slices.Clone(answers)
		slices.Reverse(reversed)
		got := []bool{
			text.Misfit(inputs, answers), text.Misfit(inputs[:4], answers[:4]), text.Misfit(inputs[:1], answers[:1]),
			text.Misfit(inputs, slices.Concat(answers[:70], answers[71:], answers[:1])), text.Misfit(inputs, reversed), text.Misfit(inputs, append(slices.Clone(answers[1:]), nil)),
		}
		if !slices.Equal(got, []bool{false, false, false, true, true, true}) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestTextFollowsWhatWasWritten(t *testing.T) {
	instance := func(source, answer string) corpus.Instance {
		tokens := text.Tokenizer{Convention: text.Rewriting}.Tokens
		return corpus.Instance{Input: corpus.Input{Reference: tokens(source), ReferenceText: source}, Sentence: tokens(answer), Answers: []string{answer}}
	}
	ordinary, tokenised := instance("AT&T hit 20°C.", "It didn't ."), instance("It is n't .", "It did n't .")
	got := []string{
		text.Rewriting.Text(ordinary, corpus.Fields("AT & T did n't hit 20 ° C .")), text.Rewriting.Text(ordinary, corpus.Fields("Ca n't stop.")),
		text.Rewriting.Text(tokenised, corpus.Fields("We do n't .")), text.Rewriting.Shown(tokenised, corpus.Fields("We do n't .")),
	}
	if want := []string{"AT&T didn't hit 20°C.", "Ca n't stop.", "We do n't .", "We don't."}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
