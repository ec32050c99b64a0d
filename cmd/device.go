package cmd

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/runs"
)

var devices = []experiments.Device{experiments.CPU, experiments.CUDA}

func deviceFlag(c *cobra.Command, device *experiments.Device) {
	*device = experiments.CPU
	choiceFlag(c, "device", device, "what neural systems run on", devices...)
}

// machine describes this host, and readies its GPU if the device is one.
func (a App) machine(device experiments.Device) (runs.Machine, error) {
	m, err := runs.ThisMachine(a.Kernel, device)
	if err != nil || device != experiments.CUDA {
		return m, err
	}
	if a.OpenGPU == nil {
		return m, errors.New("this program has no support for GPUs; use --device cpu")
	}
	m.GPU, err = a.OpenGPU()
	return m, err
}
