package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// decimals is how many digits a figure shows after its point.
type decimals int

const (
	usual decimals = 2
	fine  decimals = 3
)

// decimalsFor gives one more to scores that lie between about 0 and 1.
func decimalsFor(scores []float64) decimals {
	if slices.ContainsFunc(scores, func(score float64) bool { return math.Abs(score) >= 2 }) {
		return usual
	}
	return fine
}

func (d decimals) text(value float64) string { return fmt.Sprintf("%.*f", d, value) }

func (d decimals) signed(value float64) string { return minus(fmt.Sprintf("%+.*f", d, value)) }

func (d decimals) round(value float64) float64 {
	scale := math.Pow10(int(d))
	return math.Round(scale*value) / scale
}

func minus(figure string) string { return strings.Replace(figure, "-", "−", 1) }

func pText(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return fine.text(p)
}
