package render

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// A paint says what a word is. The page has a class for each, and for each kind of finding.
type paint string

const (
	kept    paint = "kept"    // from the reference's wording
	changed paint = "changed" // from the input
	old     paint = "old"     // a value of x′, in the reference
)

// A passage is ordinary text, with a paint for each of its words and signs.
type passage struct {
	text   string
	spans  [][]int
	words  []string // in lower case
	paints []paint
}

var wordOrSign = regexp.MustCompile(`[\pL\pN\pM]+|[^\s_]`)

func newPassage(text string) passage {
	p := passage{text: text, spans: wordOrSign.FindAllStringIndex(text, -1)}
	for _, span := range p.spans {
		p.words = append(p.words, strings.ToLower(text[span[0]:span[1]]))
	}
	p.paints = make([]paint, len(p.words))
	return p
}

// partners gives each word of a its place in b, if it is in their longest common subsequence, or else -1.
func partners(a, b []string) []int {
	const mostCells = 1 << 22 // Only an output that loops needs more.
	places, start := slices.Repeat([]int{-1}, len(a)), 0
	for ; start < min(len(a), len(b)) && a[start] == b[start]; start++ {
		places[start] = start
	}
	a, b = a[start:], b[start:]
	if len(a)*len(b) > mostCells {
		return places
	}
	width := len(b) + 1
	longest := make([]uint16, (len(a)+1)*width)
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if at := i*width + j; a[i] == b[j] {
				longest[at] = longest[at+width+1] + 1
			} else {
				longest[at] = max(longest[at+width], longest[at+1])
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch at := i*width + j; {
		case a[i] == b[j]:
			places[start+i], i, j = start+j, i+1, j+1
		case longest[at+width] >= longest[at+1]:
			i++
		default:
			j++
		}
	}
	return places
}

// compare paints the words that are unpainted ones of another passage, in their order, and the rest.
func (p passage) compare(other passage, same, different paint) {
	words := slices.Clone(other.words)
	for i := range words {
		if other.paints[i] != "" {
			words[i] = ""
		}
	}
	for i, partner := range partners(p.words, words) {
		if p.paints[i] = same; partner < 0 {
			p.paints[i] = different
		}
	}
}

// tokensOf says which of some tokens each word was read as, or -1. A word that was read as
// another, as "five" is as 5, goes with the token that stands between the same neighbours.
func (p passage) tokensOf(tokens corpus.Sentence) []int {
	var words []string
	var owners []int
	for t, token := range tokens {
		for _, word := range newPassage(token).words {
			words, owners = append(words, word), append(owners, t)
		}
	}
	places := partners(p.words, words)
	taken := slices.Clone(places)
	last := -1
	for i, place := range places {
		switch {
		case place >= 0:
			last, places[i] = place, owners[place]
		case last+1 < len(words) && !slices.Contains(taken, last+1):
			places[i] = owners[last+1]
			if last+2 < len(words) && !slices.Contains(taken, last+2) {
				last++
			}
		}
	}
	return places
}

// A stretch is some text and its paint. The page gets it as one string, with the paint before the first colon.
type stretch string

func (p passage) stretches() []stretch {
	all, done := []stretch{}, 0
	add := func(with paint, end int) {
		if end > done {
			all, done = append(all, stretch(string(with)+":"+p.text[done:end])), end
		}
	}
	for i, with := range p.paints {
		if with != "" && (i == 0 || p.paints[i-1] != with) {
			add("", p.spans[i][0])
		}
		if with != "" && (i+1 == len(p.paints) || p.paints[i+1] != with) {
			add(with, p.spans[i][1])
		}
	}
	add("", len(p.text))
	return all
}
