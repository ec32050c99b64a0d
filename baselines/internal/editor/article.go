package editor

import (
	"regexp"
	"strings"
)

// English "a" and "an" are one word to the filler, which often cannot see the sound
// that follows. The choice is made last, by spelling.

var vowelSound = regexp.MustCompile(`(?i)^([aio]|e[^u]|u[^nst]|un[^i]|hour|8|1[18](\D|$))`)

func isArticle(word string) bool { return word == "a" || word == "an" || word == "A" || word == "An" }

// article returns the form of "a" or "an" that suits the next word.
func article(word, next string) string {
	if vowelSound.MatchString(next) && !strings.HasPrefix(fold(next), "one") {
		return word[:1] + "n"
	}
	return word[:1]
}

// plainArticle makes one word of the two.
func plainArticle(word string) string {
	if isArticle(word) {
		return word[:1]
	}
	return word
}
