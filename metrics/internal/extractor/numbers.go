package extractor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ctrltext/ctrltext/corpus"
)

// isNumber says which tokens are asked about. Where records hold only small whole numbers, as
// box scores do, a crowd of 18,000 or a record of .500 is no tuple's business.
func (x *extractor) isNumber(token string) bool {
	return corpus.IsQuantity(token) && (x.anyNumber || !strings.Contains(token, ",") && token[0] != '.')
}

func hasMoreThanCounts(in corpus.Instance) bool {
	return slices.ContainsFunc(in.Record, func(t corpus.Tuple) bool {
		return corpus.IsQuantity(t.Value) && (!corpus.IsNumber(t.Value) || len(t.Value) > 3)
	})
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
