package extractor

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// isNumber says which tokens are asked about. Where no record has a large number, those with
// commas are crowds and career totals, which no tuple is about.
func (x *extractor) isNumber(token string) bool {
	return corpus.IsQuantity(token) && (x.hasThousands || !strings.Contains(token, ","))
}

func hasThousands(in corpus.Instance) bool {
	return slices.ContainsFunc(in.Record, func(t corpus.Tuple) bool { return corpus.IsQuantity(t.Value) && math.Abs(amount(t.Value)) >= 1000 })
}

// shape hides a number's digits: -12.5 is -00.0.
func shape(number string) string {
	digits := strings.TrimPrefix(number, "-")
	whole, _, hasFraction := strings.Cut(digits, ".")
	hidden := number[:len(number)-len(digits)] + "000"[:min(len(whole), 3)]
	if hasFraction {
		return hidden + ".0"
	}
	return hidden
}

func compareNumbers(a, b string) int {
	if corpus.IsNumber(a) && corpus.IsNumber(b) {
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	}
	return cmp.Compare(amount(a), amount(b))
}

func amount(quantity string) float64 {
	value, _ := strconv.ParseFloat(strings.ReplaceAll(quantity, ",", ""), 64) // One out of range is infinite.
	return value
}
