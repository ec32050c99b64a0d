package fluency

import (
	"math/rand/v2"
	"slices"
	"strings"
)

// A damager spoils sentences at random places, in the ways that generators do. The audit's probes choose their places otherwise.
type damager struct {
	*rand.Rand
	sentences []string
}

func (d damager) draw() []string { return strings.Fields(d.sentences[d.IntN(len(d.sentences))]) }

// pair now and then joins two short sentences, or leaves off the last mark, since neither is a flaw.
func (d damager) pair() (intact, damaged string) {
	words := d.draw()
	if next := d.draw(); len(words)+len(next) < 28 {
		words = append(words, next...)
	}
	intact = strings.Join(words, " ")
	body := strings.TrimRight(intact, " .!?")
	stop := intact[len(body):]
	if d.IntN(8) == 0 {
		stop = ""
	}
	return body + stop, strings.Join(d.damage(strings.Fields(body)), " ") + stop
}

// damage needs three words or more.
func (d damager) damage(w []string) []string {
	i := 1 + d.IntN(len(w)-2)
	j := min(i+2+d.IntN(3), len(w))
	other := d.draw()
	other = other[1+d.IntN(len(other)-2) : len(other)-1]
	link := strings.Fields([]string{"", "", ",", "and"}[d.IntN(4)])
	switch d.IntN(12) {
	case 0: // A short word, which is mostly one of grammar, is missing.
		if len(w[i+1]) < len(w[i]) && i+2 < len(w) {
			i++
		}
		return slices.Concat(w[:i], w[i+1:])
	case 1, 2:
		return slices.Concat(w[:i], w[min(j, len(w)-1):])
	case 3:
		return slices.Concat(w[:j], link, w[i+d.IntN(j-i):])
	case 4: // A phrase comes again later.
		at := j + d.IntN(len(w)-j+1)
		return slices.Concat(w[:at], link, w[d.IntN(i+1):j], w[at:])
	case 5:
		w = slices.Clone(w)
		d.Shuffle(j-i+1, func(a, b int) { w[i-1+a], w[i-1+b] = w[i-1+b], w[i-1+a] })
		return w
	case 6:
		return slices.Concat(w[:i+1], other)
	case 7:
		return slices.Concat(w[:i], other[:min(len(other), j-i-d.IntN(2))], w[i+d.IntN(2):])
	case 8, 9: // It is cut off, mostly where that shows.
		for i = max(i, len(w)/3); i > 1 && len(w[i]) > 3 && d.IntN(6) > 0; {
			i--
		}
		return w[:i+1]
	case 10:
		long := slices.DeleteFunc(slices.Clone(w), func(word string) bool { return len(word) < 5 })
		d.Shuffle(len(long), func(a, b int) { long[a], long[b] = long[b], long[a] })
		return []string{strings.Join(long[:min(len(long), 2+d.IntN(8))], []string{" ", ", "}[d.IntN(2)])}
	}
	return slices.Concat(w[:i], []string{d.inflect(w[i])}, w[i+1:])
}

// inflect gives a word the wrong ending, or else says it twice.
func (d damager) inflect(word string) string {
	endings := []string{"ing", "ed", "s"}
	for i, ending := range endings {
		if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) > 3 {
			return stem + []string{"", endings[(i+1)%len(endings)]}[d.IntN(2)]
		}
	}
	return word + " " + word
}
