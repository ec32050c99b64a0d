package metrics_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/metrics/metricstest"
	"github.com/ctrltext/ctrltext/nn/kernel/cuda"
)

func needGPU(t *testing.T) {
	if _, _, err := cuda.Open(); err != nil {
		t.Skip("no GPU:", err)
	}
}

func TestAJudgeTrainedOnTheGPUServesBothDevices(t *testing.T) {
	needGPU(t)
	for _, judge := range []struct {
		name, dataset string
		check         func(court)
	}{{"extractor", "sample-basketball", court.checkExtractor}, {"classifier", "sample-restaurant", court.checkClassifier}} {
		gpu := newCourtOn(t, experiments.CUDA, metricstest.Named(judge.name), judge.dataset)
		judge.check(gpu)
		cpu, err := gpu, error(nil)
		cpu.res.Device = experiments.CPU
		if cpu.scorer, err = cpu.metric.Prepare(t.Context(), cpu.data, cpu.res); err != nil {
			t.Fatal(err)
		}
		got, _ := gpu.scores(metricstest.Human)
		if want, _ := cpu.scores(metricstest.Human); math.Abs(got-want) > 0.2 || gpu.scorer.Signature() != cpu.scorer.Signature() {
			t.Errorf("the %s gives %v on the GPU, and %v on the processor", judge.name, got, want)
		}
		gpu.checkConduct()
	}
}

func TestPretrainedJudgesRateAlikeOnBothDevices(t *testing.T) {
	needGPU(t)
	for _, name := range []string{"fluency", "grounded", "similarity"} {
		metric, res := metricstest.Tiny(t, metricstest.Named(name)), alone(t)
		var ratings [2][]float64
		for i, device := range []experiments.Device{experiments.CUDA, experiments.CPU} {
			res.Device = device
			s, err := metric.Prepare(t.Context(), &corpus.Dataset{}, res)
			if err != nil {
				t.Fatal(err)
			}
			ratings[i] = rate(t, s, "the children were playing", "the children were playing in a restaurant near the river .", "river the", "a the near")
		}
		if floats.Distance(ratings[0], ratings[1], math.Inf(1)) > 0.5 {
			t.Errorf("%s gives %v on the GPU, and %v on the processor", name, ratings[0], ratings[1])
		}
	}
}
