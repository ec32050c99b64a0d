package statistics_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/ctrltext/ctrltext/metrics/statistics"
)

var trials = flag.Int("trials", 100, "how many experiments to simulate in each world")

// A world is two systems, the second of which is ahead by gain at its budget.
type world struct {
	name         string
	gain, margin float64
	// seedSD is that of a run's true score. A system's luck is either with the whole test set, which is
	// quick to simulate, or with each of its records.
	seedSD, testSD, recordSD float64
	fixedRival               bool // The first system is deterministic.
	// toCome is what each system gains if it is trained to the horizon. A power of 0 is a
	// straight line in the logarithm, and a higher one levels off.
	toCome        [2]float64
	power         float64
	jitter, drift float64 // the sd of a checkpoint's dev score, and its correlation with the last
	devSD         float64 // of an error in the first system's rise that all its seeds share
	// An experimenter adds seeds one by one, from the first number to the second, until the verdict is firm.
	seeds [2]int
}

const records, rowsEach = 60, 3

// curve has 9 checkpoints, as the default budget does.
func (w world) curve(r *rand.Rand, rise float64) (curve []statistics.Checkpoint) {
	shape := func(share float64) float64 { return math.Log(share) }
	if w.power > 0 {
		shape = func(share float64) float64 { return 1 - math.Pow(share, -w.power) }
	}
	noise := r.NormFloat64()
	for update := 700; update <= 1500; update += 100 {
		noise = w.drift*noise + math.Sqrt(1-w.drift*w.drift)*r.NormFloat64()
		curve = append(curve, statistics.Checkpoint{Update: update, Score: rise*shape(float64(update)/1500)/shape(statistics.Horizon) + w.jitter*noise})
	}
	return curve
}

// runs returns those of both systems, one after the other.
func (w world) runs(r *rand.Rand) []statistics.Run {
	most := w.seeds[1]
	runs, luck := make([]statistics.Run, 2*most), w.testSD*r.NormFloat64()
	for i := range runs {
		if i >= most || !w.fixedRival {
			runs[i].Score = w.seedSD * r.NormFloat64()
		}
		if runs[i].Resampled = make([]float64, 2); i >= most {
			runs[i].Score += w.gain + luck
			runs[i].Resampled[0] = w.testSD * math.Sqrt2
		}
	}
	if w.recordSD == 0 {
		return runs
	}
	// A record's rows share its luck, so they are summed before they are drawn.
	stats := make([][]float64, records)
	for i := range stats {
		luck := [2]float64{w.recordSD * r.NormFloat64(), w.recordSD * r.NormFloat64()}
		for run := range runs {
			stats[i] = append(stats[i], (rowsEach*luck[run/most]+math.Sqrt(rowsEach)*r.NormFloat64())/(records*rowsEach))
			runs[run].Score, runs[run].Resampled = runs[run].Score+stats[i][run], nil
		}
	}
	for _, sums := range statistics.Resample(stats) {
		for run, sum := range sums {
			runs[run].Resampled = append(runs[run].Resampled, sum)
		}
	}
	return runs
}

func (w world) verdict(r *rand.Rand) statistics.Verdict {
	runs, most := w.runs(r), w.seeds[1]
	var curves [2][][]statistics.Checkpoint
	seeming := [2]float64{w.toCome[0] + w.devSD*r.NormFloat64(), w.toCome[1]}
	for n := 1; ; n++ {
		for system := 0; system < 2 && w.jitter > 0; system++ {
			curves[system] = append(curves[system], w.curve(r, seeming[system]))
		}
		if n < w.seeds[0] {
			continue
		}
		a, b := statistics.Summarize(runs[:n]), statistics.Summarize(runs[most:][:n])
		if w.fixedRival {
			a = statistics.Summarize(runs[:1])
		}
		a.Rise, b.Rise = statistics.RiseOf(curves[0]), statistics.RiseOf(curves[1])
		if v := (statistics.Question{Than: a, Better: b, Margin: w.margin, Among: 1}).Answer().Verdict; v != statistics.Inconclusive || n == most {
			return v
		}
	}
}

// trials is many times the usual number in a world that needs neither curves nor a bootstrap.
func (w world) trials() int {
	if w.jitter == 0 && w.recordSD == 0 {
		return 15 * *trials
	}
	return *trials
}

func (w world) rates() map[statistics.Verdict]float64 {
	r, rates := rand.New(rand.NewPCG(1, 2)), map[statistics.Verdict]float64{}
	for range w.trials() {
		rates[w.verdict(r)] += 1 / float64(w.trials())
	}
	return rates
}

// Each world lies on the edge of a verdict's truth, where it is most often wrong. A verdict is
// right only if it holds both at the budget and at the horizon.
func TestFirmVerdictsAreSeldomWrong(t *testing.T) {
	three, added := [2]int{3, 3}, [2]int{2, statistics.MostSeeds}
	for _, w := range []world{
		{name: "seeds alone", seedSD: 1, seeds: three},
		{name: "clustered instances", seedSD: 0.1, recordSD: 5, seeds: three},
		{name: "noisy flat curves", seedSD: 0.5, recordSD: 2, jitter: 0.7, drift: 0.5, seeds: three},
		{name: "the loser catches up", gain: 4, toCome: [2]float64{4, 0}, seedSD: 0.3, jitter: 0.7, drift: 0.5, seeds: three},
		{name: "the winner catches up", gain: -4, toCome: [2]float64{0, 4}, seedSD: 0.3, jitter: 0.7, drift: 0.5, seeds: three},
		{name: "both climb", gain: 4, toCome: [2]float64{8, 4}, seedSD: 0.1, jitter: 0.7, drift: 0.5, seeds: three},
		{name: "they cross", gain: 8, toCome: [2]float64{4, -4}, seedSD: 0.1, jitter: 0.7, drift: 0.5, seeds: three},
		{name: "added seeds, they cross", gain: 8, toCome: [2]float64{4, -4}, seedSD: 0.1, jitter: 0.7, drift: 0.5, seeds: added},
		{name: "both level off", gain: 2, toCome: [2]float64{3, 1}, power: 1, seedSD: 0.3, jitter: 0.7, seeds: three},
		{name: "the winner declines", gain: 2, toCome: [2]float64{0, -2}, seedSD: 0.3, jitter: 0.7, seeds: three},
		{name: "a gain at the margin", gain: 2, margin: 2, seedSD: 1, seeds: three},
		{name: "a gain that grows to the margin", margin: 3, toCome: [2]float64{0, 3}, seedSD: 0.3, jitter: 0.7, drift: 0.5, seeds: three},
		{name: "added seeds", seedSD: 1, seeds: added},
		{name: "added seeds at the margin", gain: 1.5, margin: 1.5, seedSD: 1, seeds: added},
		{name: "added seeds, catching up", gain: 4, toCome: [2]float64{4, 0}, seedSD: 0.3, testSD: 0.2, jitter: 0.7, drift: 0.5, devSD: 0.6, seeds: added},
		{name: "added seeds, a fixed rival", seedSD: 1, fixedRival: true, seeds: added},
		{name: "added seeds, a fixed rival and a large test set", seedSD: 1, testSD: 0.15, fixedRival: true, seeds: added},
		{name: "added seeds, a fixed rival and a middling test set", seedSD: 1, testSD: 0.4, fixedRival: true, seeds: added},
		{name: "added seeds, a small test set", seedSD: 1, testSD: 1.5, seeds: added},
	} {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			later, rates := w.gain+w.toCome[1]-w.toCome[0], w.rates()
			t.Logf("%s %.3f", w.name, []float64{rates[statistics.Supported], rates[statistics.Contradicted], rates[statistics.NoEffect]})
			for verdict, wrong := range map[statistics.Verdict]bool{
				statistics.Supported: min(w.gain, later) <= 0, statistics.Contradicted: max(w.gain, later) >= 0, statistics.NoEffect: max(w.gain, later) >= w.margin,
			} {
				if chance := 2 * math.Sqrt(statistics.Level/float64(w.trials())); wrong && rates[verdict] > statistics.Level+chance {
					t.Errorf("%q is wrong %.1f%% of the time", verdict, 100*rates[verdict])
				}
			}
		})
	}
}

func TestClearCasesGetFirmVerdicts(t *testing.T) {
	rising := world{toCome: [2]float64{1, 1}, power: 1, seedSD: 0.5, recordSD: 1, jitter: 0.4, seeds: [2]int{3, 3}}
	for _, c := range []struct {
		gain, margin float64
		want         statistics.Verdict
	}{{8, 0, statistics.Supported}, {-8, 0, statistics.Contradicted}, {0, 7, statistics.NoEffect}} {
		rising.gain, rising.margin = c.gain, c.margin
		if rate := rising.rates()[c.want]; rate < 0.9 {
			t.Errorf("a gain of %v is %q %.0f%% of the time", c.gain, c.want, 100*rate)
		}
	}
}

func TestAClaimOfSameness(t *testing.T) {
	seeds := func(mean float64) statistics.Estimate {
		return statistics.Summarize([]statistics.Run{{Score: mean - 0.1}, {Score: mean}, {Score: mean + 0.1}})
	}
	for _, c := range []struct {
		change, margin float64
		want           statistics.Verdict
	}{{0, 1, statistics.Supported}, {-0.2, 0.3, statistics.Inconclusive}, {0.6, 2, statistics.Contradicted}, {-0.6, 2, statistics.Contradicted}} {
		if got := (statistics.Question{Than: seeds(0), Better: seeds(c.change), Margin: c.margin, Same: true}).Answer(); got.Verdict != c.want {
			t.Errorf("%v: got %v", c, got)
		}
	}
}

func TestEqualScoresShowNoGain(t *testing.T) {
	for i := range 100 {
		run := statistics.Run{Score: 0.1 + float64(i)/7}
		q := statistics.Question{Than: statistics.Summarize([]statistics.Run{run}), Better: statistics.Summarize([]statistics.Run{run, run, run})}
		if got := q.Answer(); got.Verdict != statistics.Inconclusive {
			t.Fatalf("%v against itself: got %v", run.Score, got)
		}
	}
}
