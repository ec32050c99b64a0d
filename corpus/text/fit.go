package text

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// subword finds the marks of BPE, SentencePiece, WordPiece and GPT-2, and the tokens that pad and end a sequence.
var subword = regexp.MustCompile(`[^@](@@)$|(▁|Ġ|</s>|<pad>|<\|endoftext\|>)|^(##)\pL`)

// CheckWords fails if an output is still in the pieces of a subword vocabulary. Marks that
// its input has too are text.
func CheckWords(in corpus.Input, output corpus.Sentence) error {
	for _, field := range output {
		if !strings.ContainsAny(field, "@▁#Ġ<") {
			continue
		}
		found := subword.FindStringSubmatch(field)
		if found != nil && !strings.Contains(strings.Join(slices.Concat(in.Reference, in.Record.Values()), ""), strings.Join(found[1:], "")) {
			return fmt.Errorf("%.40q has a subword mark; decode the outputs with the model's tokenizer, and skip its special tokens", field)
		}
	}
	return nil
}

// MisfitNote says what [Misfit] has found.
const MisfitNote = "outputs fit their own inputs no better than other inputs, as those of a shuffled or shifted file do"

// Misfit reports whether outputs share no more words with their own inputs than with
// inputs drawn at random, or from some line on fewer than with the inputs a line before or after.
func Misfit(inputs []corpus.Input, outputs []corpus.Sentence) bool {
	n := len(inputs)
	given, written := make([][]string, n), make([][]string, n)
	for i, in := range inputs {
		given[i], written[i] = wordSet(slices.Concat(in.Reference, in.Record.Values())), wordSet(outputs[i])
	}
	// contest counts the outputs that are closer to their own input than to another, and
	// further. It starts from the end, and stops once the others clearly lead.
	contest := func(other func(i int) int) (wins, losses float64) {
		for i := n - 1; i >= 0 && !leads(losses, wins, 4); i-- {
			switch own, others := overlap(written[i], given[i]), overlap(written[i], given[other(i)]); {
			case own > others:
				wins++
			case own < others:
				losses++
			}
		}
		return wins, losses
	}
	for _, shift := range []int{1, n - 1} {
		if wins, losses := contest(func(i int) int { return (i + shift) % n }); leads(losses, wins, 3) {
			return true
		}
	}
	order := rand.New(rand.NewPCG(1, 2)).Perm(n)
	wins, losses := contest(func(i int) int { return order[i] })
	// Few outputs cannot lead by that much, so it is enough that they seldom lose.
	return !leads(wins, losses, 3) && 3*losses > wins
}

// leads is a sign test at some standard deviations.
func leads(a, b, deviations float64) bool { return a-b > deviations*math.Sqrt(a+b) }

// wordSet returns the sorted runs of letters and digits, in lower case, which no tokeniser changes.
func wordSet(s corpus.Sentence) []string {
	words := strings.FieldsFunc(strings.ToLower(s.String()), notAlphanumeric)
	slices.Sort(words)
	return slices.Compact(words)
}

// Overlap is the share of their words that two sentences have in common, from 0 to 1.
func Overlap(a, b corpus.Sentence) float64 { return overlap(wordSet(a), wordSet(b)) }

// overlap is the Dice coefficient of two sets.
func overlap(a, b []string) float64 {
	shared := 0
	for _, word := range a {
		if _, found := slices.BinarySearch(b, word); found {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b), 1))
}
