package synonyms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ctrltext/ctrltext/corpus"
)

// functionWords are grammar, numbers and the like, whatever else WordNet lists them as.
// The last line has the verbs that do not show their tense.
var functionWords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		a an the this that these those some any all both each every either neither no none other others another such same own
		much more most few fewer less least
		i me my mine we us our ours you your yours he him his she her hers it its they them their theirs
		who whom whose which what when where why how someone something somebody anyone anything anybody everyone everything nothing nobody
		am is are was were be been being have has had having do does did done doing going
		can cannot could may might must shall should will would ought let
		and but or nor so yet if then than as because while although though unless until till since whether
		about above across after against along among around at away back before behind below beside besides between beyond by despite down
		during except for from in inside into like near of off on onto out outside over past per round through throughout to toward towards
		under up upon with within without not never ever there here now just even too well yes please
		zero one ones two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen
		twenty thirty forty fifty sixty seventy eighty ninety hundred hundreds thousand thousands million millions billion billions
		dozen dozens half quarter once twice first second third fourth fifth sixth seventh eighth ninth tenth last next
		seconds minute minutes hour hours day days week weeks month months year years ago today
		put set cut hit read cost hurt shut spread quit`) {
		set[word] = true
	}
	return set
}()

func capitalised(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return unicode.IsUpper(first)
}

// IsName says whether the case of token i shows that it is a name. The first has a
// capital anyway, so there the second decides.
func IsName(s corpus.Sentence, i int) bool {
	if i == 0 {
		return capitalised(s[0]) && len(s) > 1 && IsName(s, 1)
	}
	return capitalised(s[i]) && s[i] != "I"
}

// InCaseOf gives a word a capital if the token that it replaces has one.
func InCaseOf(token, word string) string {
	if !capitalised(token) {
		return word
	}
	return corpus.Capital(word)
}

// findNames returns the words that mostly take a capital inside a sentence, which is
// the only sign of a name in input that has lost its case.
func findNames(text []corpus.Sentence) map[string]bool {
	lead := map[string]int{}
	for _, s := range text {
		for _, token := range s[1:] {
			// Text that is all in lower case says nothing.
			if capitalised(token) {
				lead[strings.ToLower(token)]++
			} else if capitalised(s[0]) {
				lead[token]--
			}
		}
	}
	names := map[string]bool{}
	for word, n := range lead {
		if n > 0 {
			names[word] = true
		}
	}
	return names
}

// fixed marks the tokens that must stay: function words, names, numbers, and the
// words of any phrase that the lexicon lists.
func (t *Thesaurus) fixed(s corpus.Sentence, words []string) []bool {
	const longestPhrase = 4
	fixed := make([]bool, len(s))
	for i, word := range words {
		name := t.names[word] || IsName(s, i)
		fixed[i] = fixed[i] || name || functionWords[word] || len(word) < 3 || strings.ContainsFunc(word, notLetter)
		for end := i + 2; end <= min(i+longestPhrase, len(words)); end++ {
			if t.isPhrase(words[i:end]) {
				for j := i; j < end; j++ {
					fixed[j] = true
				}
			}
		}
	}
	return fixed
}

func notLetter(r rune) bool { return !unicode.IsLetter(r) }

// isPhrase allows for an inflection at either end, as in "gave up" and "high schools".
func (t *Thesaurus) isPhrase(words []string) bool {
	last := len(words) - 1
	head, tail := strings.Join(words[:last], "_")+"_", "_"+strings.Join(words[1:], "_")
	for _, f := range t.lexicon.Forms(words[0]) {
		if t.lexicon.Has(f.Text + tail) {
			return true
		}
	}
	for _, f := range t.lexicon.Forms(words[last]) {
		if t.lexicon.Has(head + f.Text) {
			return true
		}
	}
	return t.lexicon.Has(head + words[last])
}
