package nn

import (
	"bytes"
	"slices"
	"testing"

	"github.com/ctrltext/ctrltext/nn/kernel"
)

func TestWeightsWithNoChecksumAreDamagedByAPageOfZeros(t *testing.T) {
	weights := Tensor{Value: kernel.NewMat(3, 700), param: &Param{}}
	moments := Tensor{Value: weights.Value}
	whole := bytes.Repeat([]byte{0, 0, 0, 1}, 3*700)
	zeroed := slices.Concat(whole[:100], make([]byte, 4096), whole[4196:])
	if weights.isDamaged(whole, "") || !weights.isDamaged(zeroed, "") || moments.isDamaged(zeroed, "") || weights.isDamaged(zeroed, checksum(zeroed)) {
		t.Error("only the zeroed weights that have no checksum are damaged")
	}
}
