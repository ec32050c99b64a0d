// Package cuda is the kernel.Device of NVIDIA's GPUs. It loads the driver, cuBLAS and
// NVRTC when it is first used, so the program builds and runs without them.
//
// No sum depends on the order in which threads run, so results repeat bit for bit on
// one model of GPU with one version of those libraries.
package cuda

import (
	"cmp"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A gpu is what all the devices of a process share.
type gpu struct {
	name            string
	architecture    architecture
	free            int64
	context, module uintptr
}

// Open readies the first GPU that the driver shows. It returns its name, and the bytes of its
// memory that were free at first.
func Open() (name string, free int64, err error) {
	g, err := openGPU()
	return g.name, g.free, err
}

var openGPU = sync.OnceValues(func() (g gpu, err error) {
	if err := loadDriver(); err != nil {
		return g, err
	}
	if err := cu.init.call(0); err != nil {
		return g, fmt.Errorf("the driver finds no GPU to use; check nvidia-smi, or leave out --device cuda: %w", err)
	}
	if err := loadToolkit(); err != nil {
		return g, err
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
	if g.name, g.architecture = unix.ByteSliceToString(name[:]), 10*major+minor; major < 8 {
		return g, fmt.Errorf("the %s has compute capability %d.%d, but 8.0 (Ampere) or later is needed; leave out --device cuda", g.name, major, minor)
	}
	known, err := knownArchitectures()
	if err == nil {
		err = g.load(known)
	}
	return g, err
})

// load puts the kernels on the GPU, and finds what memory is then left.
func (g *gpu) load(known []architecture) error {
	binary, err := compile(g.architecture, known)
	if err != nil {
		return err
	}
	return g.do(func() error {
		var total int64
		return cmp.Or(
			cu.moduleLoadData.call(uintptr(unsafe.Pointer(&g.module)), uintptr(unsafe.Pointer(&binary[0]))),
			cu.memGetInfo.call(uintptr(unsafe.Pointer(&g.free)), uintptr(unsafe.Pointer(&total))),
		)
	})
}

// do calls the libraries, which find the context through the calling thread.
func (g *gpu) do(calls func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cu.ctxSetCurrent.call(g.context); err != nil {
		return err
	}
	return calls()
}

func cString(s string) unsafe.Pointer { return unsafe.Pointer(unsafe.StringData(s + "\x00")) }
