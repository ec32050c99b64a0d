// Package cuda is the kernel.Device of NVIDIA's GPUs. It loads the driver, cuBLAS and
// NVRTC when it is first used, so the program builds and runs without them.
//
// No sum depends on the order in which threads run, so results repeat bit for bit on
// one model of GPU with one version of those libraries.
package cuda

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

//go:embed kernels.cu
var source string

// A gpu is what all the devices of a process share.
type gpu struct {
	name            string
	context, module uintptr
}

// Name opens the first GPU that the driver shows, and returns its name.
func Name() (string, error) {
	g, err := openGPU()
	return g.name, err
}

var openGPU = sync.OnceValues(func() (g gpu, err error) {
	for _, load := range []func() error{loadDriver, loadNVRTC, loadCuBLAS} {
		if err := load(); err != nil {
			return g, err
		}
	}
	if err := cu.init.call(0); err != nil {
		return g, fmt.Errorf("the driver finds no GPU to use; check nvidia-smi, or leave out --device cuda: %w", err)
	}
	const majorAttribute, minorAttribute = 75, 76 // of the compute capability
	var (
		device, major, minor int32
		name                 [256]byte
	)
	err = cmp.Or(
		cu.deviceGet.call(uintptr(unsafe.Pointer(&device)), 0),
		cu.deviceGetName.call(uintptr(unsafe.Pointer(&name)), uintptr(len(name)), uintptr(device)),
		cu.deviceGetAttribute.call(uintptr(unsafe.Pointer(&major)), majorAttribute, uintptr(device)),
		cu.deviceGetAttribute.call(uintptr(unsafe.Pointer(&minor)), minorAttribute, uintptr(device)),
		cu.devicePrimaryCtxRetain.call(uintptr(unsafe.Pointer(&g.context)), uintptr(device)),
	)
	if err != nil {
		return g, err
	}
	if g.name = unix.ByteSliceToString(name[:]); major < 8 {
		return g, fmt.Errorf("the %s has compute capability %d.%d, but 8.0 (Ampere) or later is needed; leave out --device cuda", g.name, major, minor)
	}
	binary, err := compile(fmt.Sprintf("sm_%d%d", major, minor))
	if err != nil {
		return g, err
	}
	err = g.do(func() error {
		return cu.moduleLoadData.call(uintptr(unsafe.Pointer(&g.module)), uintptr(unsafe.Pointer(&binary[0])))
	})
	return g, err
})

// do calls the libraries, which find the context through the calling thread.
func (g gpu) do(calls func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cu.ctxSetCurrent.call(g.context); err != nil {
		return err
	}
	return calls()
}

func cString(s string) unsafe.Pointer { return unsafe.Pointer(unsafe.StringData(s + "\x00")) }

// compile returns the kernels as machine code.
func compile(architecture string) (binary []byte, err error) {
	var program uintptr
	if err := nvrtc.createProgram.call(uintptr(unsafe.Pointer(&program)), uintptr(cString(source)), uintptr(cString("kernels.cu")), 0, 0, 0); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, nvrtc.destroyProgram.call(uintptr(unsafe.Pointer(&program)))) }()
	read := func(getSize, get function) ([]byte, error) {
		var size uintptr
		if err := getSize.call(program, uintptr(unsafe.Pointer(&size))); err != nil {
			return nil, err
		}
		data := make([]byte, size+1)
		return data, get.call(program, uintptr(unsafe.Pointer(&data[0])))
	}
	option := cString("--gpu-architecture=" + architecture)
	if err := nvrtc.compileProgram.call(program, 1, uintptr(unsafe.Pointer(&option))); err != nil {
		log, _ := read(nvrtc.getProgramLogSize, nvrtc.getProgramLog) // It only adds detail to err.
		return nil, fmt.Errorf("compiling the kernels for %s: %w\n%s", architecture, err, unix.ByteSliceToString(log))
	}
	return read(nvrtc.getCUBINSize, nvrtc.getCUBIN)
}
