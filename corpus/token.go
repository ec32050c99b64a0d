package corpus

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// IsWord reports whether a token has a letter or a digit.
func IsWord(token string) bool {
	return strings.ContainsFunc(token, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

// Words returns the tokens that are words, in lower case.
func (s Sentence) Words() []string {
	words := make([]string, 0, len(s))
	for _, token := range s {
		if IsWord(token) {
			words = append(words, strings.ToLower(token))
		}
	}
	return words
}

// Lower returns the tokens in lower case.
func (s Sentence) Lower() Sentence {
	lower := make(Sentence, len(s))
	for i, token := range s {
		lower[i] = strings.ToLower(token)
	}
	return lower
}

// Fields splits a line at white space of any kind, line feeds included. Tokens
// are in Unicode's composed form (NFC), so that equal text gives equal tokens.
func Fields(line string) Sentence { return strings.Fields(norm.NFC.String(line)) }

var quantity = regexp.MustCompile(`^-?(\d+(,\d{3})*(\.\d+)?|\.\d+)$`)

// IsQuantity reports whether a token is any number in digits, such as 7, -3, 24.5, .5 or 1,200.
func IsQuantity(token string) bool {
	return IsNumber(token) || token != "" && token[0] <= '9' && quantity.MatchString(token)
}

// IsNumber reports whether a token is all digits, as the papers' datasets write numbers.
func IsNumber(token string) bool {
	return token != "" && !strings.ContainsFunc(token, func(r rune) bool { return r < '0' || r > '9' })
}

// IsShortFor reports whether one name starts or ends another, as Paul does Chris_Paul.
func IsShortFor(short, long string) bool {
	return strings.HasPrefix(long, short+"_") || strings.HasSuffix(long, "_"+short)
}

// Capital gives a word a capital first letter.
func Capital(word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToUpper(first)) + word[size:]
}

var hump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// TypeWords spells out a type in camel case: familyFriendly is "family friendly".
func TypeWords(typ string) string { return strings.ToLower(hump.ReplaceAllString(typ, "$1 $2")) }
