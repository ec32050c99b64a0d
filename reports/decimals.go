package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Decimals is how many digits a figure shows after its point.
type Decimals int

// Scores have one of these.
const (
	Usual Decimals = 2
	Fine  Decimals = 3
)

// decimalsFor gives one more to scores that lie between about 0 and 1.
func decimalsFor(scores []float64) Decimals {
	if slices.ContainsFunc(scores, func(score float64) bool { return math.Abs(score) >= 2 }) {
		return Usual
	}
	return Fine
}

// Text writes a figure.
func (d Decimals) Text(value float64) string { return fmt.Sprintf("%.*f", d, value) }

func (d Decimals) signed(value float64) string { return Minus(fmt.Sprintf("%+.*f", d, value)) }

// Round drops the digits that Text would not show.
func (d Decimals) Round(value float64) float64 {
	scale := math.Pow10(int(d))
	return math.Round(scale*value) / scale
}

// Minus gives some figures true minus signs.
func Minus(figures string) string { return strings.ReplaceAll(figures, "-", "−") }

// PText writes a p-value.
func PText(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return Fine.Text(p)
}
