package cuda

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

//go:embed kernels.cu
var source string

// An architecture is ten times a compute capability, such as 90.
type architecture = int32

// knownArchitectures returns those that NVRTC can compile for.
func knownArchitectures() ([]architecture, error) {
	var n int32
	if err := nvrtc.getNumSupportedArchs.call(uintptr(unsafe.Pointer(&n))); err != nil {
		return nil, err
	}
	known := make([]architecture, n)
	return known, nvrtc.getSupportedArchs.call(uintptr(unsafe.Pointer(unsafe.SliceData(known))))
}

// compile returns the kernels as a card's machine code. If its architecture is not known, they are
// PTX for the newest before it, which the driver translates.
func compile(card architecture, known []architecture) (binary []byte, err error) {
	target, getSize, get := fmt.Sprint("sm_", card), nvrtc.getCUBINSize, nvrtc.getCUBIN
	if older := slices.DeleteFunc(slices.Clone(known), func(a architecture) bool { return a > card }); len(older) > 0 && slices.Max(older) < card {
		target, getSize, get = fmt.Sprint("compute_", slices.Max(older)), nvrtc.getPTXSize, nvrtc.getPTX
	}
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
	option := cString("--gpu-architecture=" + target)
	if err := nvrtc.compileProgram.call(program, 1, uintptr(unsafe.Pointer(&option))); err != nil {
		log, _ := read(nvrtc.getProgramLogSize, nvrtc.getProgramLog) // It only adds detail to err.
		return nil, fmt.Errorf("compiling the kernels for %s: %w\n%s", target, err, unix.ByteSliceToString(log))
	}
	return read(getSize, get)
}
