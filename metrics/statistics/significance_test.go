package statistics

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

const sentences = 40

// averaged is a run whose score is the mean of its sentences' values.
func averaged(values []float64) Run {
	stats := make([][]float64, len(values))
	for i := range values {
		stats[i] = values[i : i+1]
	}
	run := Run{Score: stat.Mean(values, nil)}
	for _, sum := range Resample(stats) {
		run.Resampled = append(run.Resampled, sum[0]/float64(len(values)))
	}
	return run
}

// A world gives the deviation of each source of luck, in units of the score.
type world struct {
	name                    string
	seedsA, seedsB          int
	seed, sentence, private float64
}

// rejections returns the share of trials that find b's true gain, or a false one.
func (w world) rejections(trials int, gain float64) float64 {
	random := rand.New(rand.NewPCG(3, 5))
	noise := func(base []float64, shift, sd float64) []float64 {
		values := make([]float64, sentences)
		for i := range values {
			values[i] = base[i] + shift + sd*math.Sqrt(sentences)*random.NormFloat64()
		}
		return values
	}
	rejected := 0.0
	for range trials {
		difficulty := noise(make([]float64, sentences), 50, 10) // which pairing must cancel
		system := func(seeds int, gain float64) Estimate {
			aptitude := noise(difficulty, gain, w.sentence)
			runs := make([]Run, seeds)
			for i := range runs {
				luck := w.seed * random.NormFloat64()
				if seeds == 1 { // deterministic
					luck = 0
				}
				runs[i] = averaged(noise(aptitude, luck, w.private))
			}
			return Summarize(runs)
		}
		if Compare(system(w.seedsA, 0), system(w.seedsB, gain)).P < Level {
			rejected++
		}
	}
	return rejected / float64(trials)
}

func TestNullIsRejectedAtAboutTheLevel(t *testing.T) {
	for _, w := range []world{
		{"two deterministic systems", 1, 1, 0, 1, 0},
		{"seeds matter most", 3, 3, 3, 0.3, 0.3},
		{"all sources alike", 3, 3, 1, 1, 1},
		{"seeds differ only by sentence", 3, 3, 0, 0, 1},
		{"trained against deterministic", 1, 3, 1, 0.5, 0.5},
	} {
		rate := w.rejections(500, 0)
		t.Logf("%s: %.1f%%", w.name, 100*rate)
		if rate < 0.02 || rate > 0.085 {
			t.Errorf("%s: rejected %.1f%% of true nulls", w.name, 100*rate)
		}
		if power := w.rejections(30, 12); power < 0.8 {
			t.Errorf("%s: found a large gain in only %.0f%% of trials", w.name, 100*power)
		}
	}
}

func TestIdenticalSystems(t *testing.T) {
	one, other := averaged([]float64{1, 2, 7}), averaged([]float64{2, 2, 9})
	for _, runs := range [][]Run{{one}, {one, other}} {
		if d := Compare(Summarize(runs), Summarize(runs)); d.P != 1 || d.Change != 0 || d.SamplingError != 0 {
			t.Errorf("got %+v", d)
		}
	}
}

func TestSeedsAloneGiveWelchsTest(t *testing.T) {
	system := func(scores ...float64) Estimate {
		var runs []Run
		for _, score := range scores {
			runs = append(runs, averaged([]float64{score}))
		}
		return Summarize(runs)
	}
	// The standard error is √(2/3), and t is 2.776 at 4 degrees of freedom.
	d := Compare(system(1, 2, 3), system(5, 6, 7))
	if want := 4 - 2.776*math.Sqrt(2.0/3); math.Abs(d.Low-want) > 1e-3 || d.Change != 4 || d.SamplingError > 1e-9 {
		t.Errorf("got %+v, want the interval to start at %v", d, want)
	}
}

func TestHolm(t *testing.T) {
	got := Holm([]float64{0.04, 0.01, 0.7, 0.03, 0.6})
	if want := []float64{0.12, 0.05, 1, 0.12, 1}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("got %v", got)
	}
}
