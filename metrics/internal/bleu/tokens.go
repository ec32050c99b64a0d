package bleu

import (
	"regexp"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

var (
	entities = [][2]string{{"<skipped>", ""}, {"&quot;", `"`}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}}
	// The rules apply in turn. The last three leave numbers whole, and split a range.
	rules = []struct {
		pattern *regexp.Regexp
		spaced  string
	}{
		{regexp.MustCompile("[!-&(-+/:-@[-`{-~]"), " $0 "},
		{regexp.MustCompile(`(\D)([.,])`), "$1 $2 "},
		{regexp.MustCompile(`([.,])(\D)`), " $1 $2"},
		{regexp.MustCompile(`(\d)-`), "$1 - "},
	}
)

// Tokens splits text in lower case as WMT's scorer mteval-v13a does, which sacreBLEU calls 13a.
func Tokens(text string) []string {
	text = " " + cases.Lower(language.Und).String(text) + " "
	for _, entity := range entities {
		text = strings.ReplaceAll(text, entity[0], entity[1])
	}
	for _, rule := range rules {
		text = rule.pattern.ReplaceAllString(text, rule.spaced)
	}
	return strings.Fields(text)
}

// TokensOfEach is [Tokens] for several texts.
func TokensOfEach(texts []string) [][]string {
	all := make([][]string, len(texts))
	for i, text := range texts {
		all[i] = Tokens(text)
	}
	return all
}
