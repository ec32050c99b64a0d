package runs

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/ctrltext/ctrltext/experiments"
	"github.com/ctrltext/ctrltext/experiments/memory"
	"github.com/ctrltext/ctrltext/experiments/spec"
	"github.com/ctrltext/ctrltext/runs/runlog"
)

// A Kernel describes the vector code that this machine runs.
type Kernel struct {
	// Name is part of a trained run's identity, since instruction sets round differently.
	Name     string `json:"name"`
	BFloat16 bool   `json:"bfloat16"`
}

var gpuKernel = Kernel{Name: string(experiments.CUDA), BFloat16: true}

// settle turns a spec's precision into the one that the kernel will use.
func (k Kernel) settle(precision experiments.Precision) (experiments.Precision, error) {
	switch {
	case precision == experiments.BFloat16 && !k.BFloat16:
		return "", fmt.Errorf("this processor (%s) cannot multiply in bfloat16; set precision to float32 or auto", k.Name)
	case precision != spec.Auto:
		return precision, nil
	case k.BFloat16:
		return experiments.BFloat16, nil
	default:
		return experiments.Float32, nil
	}
}

// A Machine is where work is done.
type Machine struct {
	Host     string `json:"host"`
	Platform string `json:"platform"`
	Cores    int    `json:"cores"`
	Memory   int64  `json:"memory"`
	Kernel   Kernel `json:"kernel"`
	GPU      string `json:"gpu,omitempty"`
	// GPUMemory is what was free when the GPU was opened.
	GPUMemory int64 `json:"-"`
	// Device is where Accelerated methods run.
	Device experiments.Device `json:"-"`
}

// KernelFor returns what a method that is accelerated, or not, runs on.
func (m Machine) KernelFor(accelerated bool) Kernel {
	if accelerated && m.Device == experiments.CUDA {
		return gpuKernel
	}
	return m.Kernel
}

// ThisMachine describes what this process may use, within its container's limits.
func ThisMachine(kernel Kernel, device experiments.Device) (Machine, error) {
	bytes, err := memory.Limit()
	if err != nil {
		return Machine{}, err
	}
	host, err := os.Hostname()
	return Machine{
		Host: host, Platform: runtime.GOOS + "/" + runtime.GOARCH, Cores: runtime.GOMAXPROCS(0), Memory: bytes,
		Kernel: kernel, Device: device,
	}, err
}

// ProgramHash identifies this build by its executable, which also tells apart
// builds with uncommitted changes or plugins.
var ProgramHash = sync.OnceValues(func() ([]byte, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), err
})

// SettleVersion replaces a version of 0 with one that belongs to this build, so
// that code which states no version never gets the results of older code.
func SettleVersion(version *int) error {
	if *version != 0 {
		return nil
	}
	hash, err := ProgramHash()
	if err != nil {
		return fmt.Errorf("identifying the build: %w", err)
	}
	*version = int(binary.BigEndian.Uint32(hash) >> 1)
	return nil
}

// Origin describes this build on the machine.
func (m Machine) Origin() (runlog.Origin, error) {
	hash, err := ProgramHash()
	if err != nil {
		return runlog.Origin{}, err
	}
	build := fmt.Sprintf("%s sha256:%x", runtime.Version(), hash[:8])
	if info, ok := debug.ReadBuildInfo(); ok {
		build = info.Main.Version + " " + build
	}
	machine, err := json.Marshal(m)
	return runlog.Origin{Build: build, Machine: machine}, err
}
