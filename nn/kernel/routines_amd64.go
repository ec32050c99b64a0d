package kernel

import "golang.org/x/sys/cpu"

// supported lists what this processor can run, best last.
func supported() []routines {
	all := []routines{portable}
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return all
	}
	all = append(all, routines{
		"avx2", float32Format(byEights(panelAVX2, panel)), nil, int16Format(byEights(panelInt16AVX2, panelInt16), quantizeAVX2, dotAVX2), transposeBandAVX2,
		scaleAVX2, addAVX2, dotAVX2, largestAVX2, firstAboveAVX2, tanhAVX2, tanhGradAVX2, geluAVX2, geluGradAVX2, wherePositiveAVX2, expSumAVX2,
		softmaxAVX2, softmaxGradAVX2, dropoutAVX2, cellAVX2, cellGradAVX2, normAVX2, normGradAVX2, adamAVX2,
	})
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512BW || !cpu.X86.HasAVX512DQ || !cpu.X86.HasAVX512VL || !cpu.X86.HasBMI2 {
		return all
	}
	var half *format
	if cpu.X86.HasAVX512BF16 {
		half = &format{perWord: 2, panel: panelBF16AVX512, narrow: narrowAVX512, strip: interleaveAVX512}
	}
	return append(all, routines{
		"avx512", float32Format(panelAVX512), half, nil, transposeBandAVX2,
		scaleAVX512, addAVX512, dotAVX512, largestAVX512, firstAboveAVX512, tanhAVX512, tanhGradAVX512, geluAVX512, geluGradAVX512, wherePositiveAVX512, expSumAVX512,
		softmaxAVX512, softmaxGradAVX512, dropoutAVX512, cellAVX512, cellGradAVX512, normAVX512, normGradAVX512, adamAVX512,
	})
}
