package text

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

var (
	units = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve
		thirteen fourteen fifteen sixteen seventeen eighteen nineteen`)
	tens = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
	// The paper's data writes "a steal" as "1 steal", and so on for these.
	counted = strings.Fields("assist block rebound steal")
	paired  = strings.Fields("assists blocks boards rebounds steals threes turnovers")
)

func isPair(s corpus.Sentence) bool {
	return len(s) > 3 && s[0] == "a" && s[1] == "pair" && s[2] == "of" && slices.Contains(paired, s[3])
}

// withDigits replaces number words by digits, in place.
func (c Convention) withDigits(s corpus.Sentence) corpus.Sentence {
	out := s[:0]
	for len(s) > 0 {
		token := s[0]
		value, n := numberAt(s)
		switch {
		case token == "one" && len(out) > 0 && out[len(out)-1] == "this":
			n = 0
		case (token == "a" || token == "an") && len(s) > 1 && slices.Contains(counted, s[1]):
			value, n = 1, 1
		case c.Pairs && isPair(s):
			value, n = 2, 3
		}
		if n > 0 {
			token = strconv.Itoa(value)
		}
		out, s = append(out, token), s[max(n, 1):]
	}
	return out
}

// numberAt reads the number below a thousand that the tokens spell at their start,
// and says how many it takes. It takes none of "three-pointer", "one of the" or
// "five-game trip", which the paper's data leaves as words.
func numberAt(s corpus.Sentence) (value, n int) {
	at := func(i int) string {
		if i < len(s) {
			return s[i]
		}
		return ""
	}
	value, n = belowHundred(s)
	if n == 0 {
		return 0, 0
	}
	after := at(n)
	if after == "-" {
		after = at(n + 1)
	}
	switch {
	case value == 3 && slices.Contains([]string{"point", "pointer", "pointers", "pt"}, after),
		value <= 10 && after == "game",
		value == 1 && at(1) == "of" && slices.Contains([]string{"the", "his", "her", "its", "their", "those"}, at(2)):
		return 0, 0
	case 0 < value && value < 10 && at(1) == "hundred":
		skip := 2
		if at(2) == "and" {
			skip = 3
		}
		if rest, more := belowHundred(s[skip:]); more > 0 {
			return 100*value + rest, skip + more
		}
		return 100 * value, 2
	}
	return value, n
}

func belowHundred(s corpus.Sentence) (value, n int) {
	if len(s) == 0 {
		return 0, 0
	}
	if unit := slices.Index(units, s[0]); unit >= 0 {
		return unit, 1
	}
	first, second, compound := strings.Cut(s[0], "-")
	ten := slices.Index(tens, first)
	if ten < 0 {
		return 0, 0
	}
	value, n = 10*(ten+2), 1
	switch {
	case compound:
	case len(s) > 2 && s[1] == "-":
		second, n = s[2], 3
	case len(s) > 1:
		second, n = s[1], 2
	}
	if unit := slices.Index(units[:10], second); unit > 0 {
		return value + unit, n
	}
	if compound {
		return 0, 0
	}
	return value, 1
}
