package text_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/ctrltext/ctrltext/corpus/corpustest"
	"github.com/ctrltext/ctrltext/corpus/text"
)

var (
	sport  = text.Tokenizer{Convention: text.Convention{SplitHyphens: true, Digits: true}}.With("Ann-Marie O'Dell", "Port Sable", "Port_Sable_Gulls", "T.J. Fenn Jr.")
	dining = text.Tokenizer{}.With("The Twenty Four", "family_friendly", "not family friendly", "£20-25", "Mo's Café", "less_than_£20")
)

func TestTokensAndPlain(t *testing.T) {
	for _, c := range []struct {
		t                    text.Tokenizer
		typed, tokens, plain string // plain is "" if it is what was typed
	}{
		{sport, "", "", ""},
		{sport, "The Port Sable Gulls (4-14) won 102-98 in Port Sable.", "The Port_Sable_Gulls ( 4 - 14 ) won 102 - 98 in Port_Sable .", ""},
		{sport, "Ann-Marie O'Dell's 7-of-11 (63.6%) didn't faze All-Star T.J. Fenn Jr.", "Ann-Marie_O'Dell 's 7 - of - 11 ( 63.6 % ) did n't faze All-Star T.J._Fenn_Jr.", ""},
		{sport, "twenty-two points, six three-pointers, one of his best", "22 points , 6 three - pointers , one of his best", "22 points, 6 three-pointers, one of his best"},
		{sport, "one hundred and five to ninety, one of four, a steal in this one", "105 to 90 , 1 of 4 , 1 steal in this one", "105 to 90, 1 of 4, 1 steal in this one"},
		{sport, `The Gulls' "big" night drew 1,200.`, `The Gulls ' " big " night drew 1,200 .`, ""},
		{sport, "Port_Sable_Terns beat Port_Sable", "Port_Sable_Terns beat Port_Sable", "Port Sable Terns beat Port Sable"},
		{dining, "the twenty four is not Family-Friendly; it’s low-priced - five stars!", "The_Twenty_Four is not_family_friendly ; it 's low-priced - five stars !", "The Twenty Four is not family friendly; it's low-priced - five stars!"},
		{dining, "Mo's Cafe\u0301 costs £20-25, or less than £20.", "Mo's_Café costs £20-25 , or less_than_£20 .", "Mo's Café costs £20-25, or less than £20."},
		{dining, "Mo's Cafe is non-family-friendly, and £20-250.", "Mo's_Café is non-family_friendly , and £20-250 .", "Mo's Café is non-family friendly, and £20-250."},
		{dining, "Er sagte „Gut“, und ¡sí! «Oui».", "Er sagte „ Gut “ , und ¡ sí ! « Oui » .", ""},
		{sport.With("4", "1200"), "He was −3 (-2.5) with 4.0 in 4-3 for 1,200.", "He was -3 ( -2.5 ) with 4 in 4 - 3 for 1200 .", "He was -3 (-2.5) with 4 in 4-3 for 1200."},
		{sport.With("Port", "Sable"), "Port Sable won", "Port Sable won", ""},
		{dining.With("MO'S CAFÉ"), "mo's café", "MO'S_CAFÉ", "MO'S CAFÉ"},
	} {
		got := c.t.Tokens(c.typed)
		if got.String() != c.tokens {
			t.Errorf("%q: got %q, want %q", c.typed, got, c.tokens)
		}
		if again := c.t.Tokens(c.tokens); !slices.Equal(again, got) {
			t.Errorf("%q changes when split again: %q", got, again)
		}
		if c.plain == "" {
			c.plain = c.typed
		}
		if plain := c.t.Plain(got); plain != c.plain {
			t.Errorf("%q: got %q, want %q", got, plain, c.plain)
		}
	}
}

func TestNothingIsLost(t *testing.T) {
	visible := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || r == '_' }), "")
	}
	rapid.Check(t, func(t *rapid.T) {
		typed := rapid.StringOf(rapid.RuneFrom([]rune("aAnstéß日10£ \t\n-_'\".,:()%/"))).Filter(func(s string) bool {
			return !strings.Contains(s, "''")
		}).Draw(t, "typed")
		tok := text.Tokenizer{Convention: text.Convention{SplitHyphens: rapid.Bool().Draw(t, "split")}}
		tokens := tok.Tokens(typed)
		if slices.ContainsFunc(tokens, func(s string) bool { return len(strings.Fields(s)) != 1 }) || visible(tok.Plain(tokens)) != visible(typed) {
			t.Fatalf("got %q, and from that %q", tokens, tok.Plain(tokens))
		}
	})
}

func TestForFollowsTheData(t *testing.T) {
	for name, want := range map[string]text.Convention{"sample-basketball": {SplitHyphens: true, Digits: true, Pairs: true}, "nba": sport.Convention, "restaurant": {}} {
		t.Run(name, func(t *testing.T) {
			d := corpustest.Load(t, name)
			tok, same := text.For(d), 0
			for _, in := range d.Dev {
				var values []string
				for _, tuple := range in.Record {
					values = append(values, tuple.Value)
				}
				if got := tok.With(values...).Tokens(tok.Plain(in.Sentence)); slices.Equal(got, in.Sentence) {
					same++
				}
			}
			t.Logf("%d of %d dev sentences come back from ordinary text", same, len(d.Dev))
			if tok.Convention != want || same < len(d.Dev)*9/10 {
				t.Errorf("got %+v, want %+v", tok.Convention, want)
			}
		})
	}
}
