package models

import (
	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/nn/kernel"
	"github.com/ctrltext/ctrltext/nn/kernel/cuda"
)

// NewEngine returns an engine on a run's device, in its precision.
func NewEngine(env *experiments.Env) (*kernel.Engine, error) {
	bfloat16 := env.Precision == experiments.BFloat16
	if env.Device == experiments.CUDA {
		return cuda.NewEngine(bfloat16)
	}
	return kernel.NewEngine(bfloat16)
}
