package cuda

import (
	"cmp"
	"fmt"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// A library is a shared object whose functions return 0 for success.
type library struct {
	handle  uintptr
	explain func(status int32) string
	missing error // the first function that it lacks
}

// open loads the first of some files that exists.
func open(what string, files ...string) (*library, error) {
	var complaints []string
	for _, file := range files {
		handle, err := purego.Dlopen(file, purego.RTLD_NOW)
		if err == nil {
			return &library{handle: handle}, nil
		}
		complaints = append(complaints, err.Error())
	}
	return nil, fmt.Errorf("cannot load %s (%s); install it or add its folder to LD_LIBRARY_PATH, or leave out --device cuda",
		what, strings.Join(complaints, "; "))
}

// A function takes only integers and pointers.
type function struct {
	library *library
	name    string
	address uintptr
}

func (l *library) function(name string) function {
	address, err := purego.Dlsym(l.handle, name)
	if l.missing == nil {
		l.missing = err
	}
	return function{l, name, address}
}

// bind sets a Go function to one of the library's.
func (l *library) bind(pointer any, name string) {
	if f := l.function(name); f.address != 0 {
		purego.RegisterFunc(pointer, f.address)
	}
}

//go:uintptrescapes
func (f function) call(args ...uintptr) error {
	if status, _, _ := purego.SyscallN(f.address, args...); int32(status) != 0 {
		return fmt.Errorf("%s: %s", f.name, f.library.explain(int32(status)))
	}
	return nil
}

// The functions have the names that NVIDIA's manuals give them, less the library's prefix.
var (
	cu struct {
		driverGetVersion, deviceGet, deviceGetName, deviceGetAttribute function
		init, devicePrimaryCtxRetain, ctxSetCurrent, memGetInfo        function
		moduleLoadData, moduleGetFunction, launchKernel                function
		streamCreate, streamDestroy, streamSynchronize                 function
		memAlloc, memFree, memAllocHost, memFreeHost, memcpyHtoDAsync  function
	}
	nvrtc struct {
		createProgram, compileProgram, destroyProgram               function
		getProgramLogSize, getProgramLog, getCUBINSize, getCUBIN    function
		getPTXSize, getPTX, getNumSupportedArchs, getSupportedArchs function
	}
	cublas struct{ create, destroy, setStream, gemmEx function }
)

func loadDriver() error {
	l, err := open("NVIDIA's driver", "libcuda.so.1")
	if err != nil {
		return err
	}
	var getErrorString func(status int32, text **byte)
	l.bind(&getErrorString, "cuGetErrorString")
	l.explain = func(status int32) string {
		var text *byte
		getErrorString(status, &text)
		return fmt.Sprintf("%s (error %d)", unix.BytePtrToString(text), status)
	}
	cu.driverGetVersion, cu.memGetInfo = l.function("cuDriverGetVersion"), l.function("cuMemGetInfo_v2")
	cu.init, cu.deviceGet = l.function("cuInit"), l.function("cuDeviceGet")
	cu.deviceGetName, cu.deviceGetAttribute = l.function("cuDeviceGetName"), l.function("cuDeviceGetAttribute")
	cu.devicePrimaryCtxRetain, cu.ctxSetCurrent = l.function("cuDevicePrimaryCtxRetain"), l.function("cuCtxSetCurrent")
	cu.moduleLoadData, cu.moduleGetFunction = l.function("cuModuleLoadData"), l.function("cuModuleGetFunction")
	cu.launchKernel, cu.memcpyHtoDAsync = l.function("cuLaunchKernel"), l.function("cuMemcpyHtoDAsync_v2")
	cu.streamCreate, cu.streamDestroy = l.function("cuStreamCreate"), l.function("cuStreamDestroy_v2")
	cu.streamSynchronize = l.function("cuStreamSynchronize")
	cu.memAlloc, cu.memFree = l.function("cuMemAlloc_v2"), l.function("cuMemFree_v2")
	cu.memAllocHost, cu.memFreeHost = l.function("cuMemAllocHost_v2"), l.function("cuMemFreeHost")
	return l.missing
}

const oldestToolkit = 12

// toolkitFiles lists the versions of a library that a driver can run, newest first. A later one would load, and then fail.
func toolkitFiles(name string, driver int) (files []string) {
	for major := driver; major >= oldestToolkit; major-- {
		files = append(files, fmt.Sprintf("lib%s.so.%d", name, major))
	}
	return files
}

// loadToolkit needs the driver.
func loadToolkit() error {
	var version int32 // 1000·major + 10·minor
	if err := cu.driverGetVersion.call(uintptr(unsafe.Pointer(&version))); err != nil {
		return err
	}
	driver := int(version / 1000)
	if driver < oldestToolkit {
		return fmt.Errorf("NVIDIA's driver is for CUDA %d, but %d or later is needed; update it, or leave out --device cuda", driver, oldestToolkit)
	}
	return cmp.Or(loadNVRTC(driver), loadCuBLAS(driver))
}

func loadNVRTC(driver int) error {
	l, err := open("NVRTC, of the CUDA toolkit", toolkitFiles("nvrtc", driver)...)
	if err != nil {
		return err
	}
	l.bind(&l.explain, "nvrtcGetErrorString")
	nvrtc.createProgram, nvrtc.destroyProgram = l.function("nvrtcCreateProgram"), l.function("nvrtcDestroyProgram")
	nvrtc.compileProgram = l.function("nvrtcCompileProgram")
	nvrtc.getProgramLogSize, nvrtc.getProgramLog = l.function("nvrtcGetProgramLogSize"), l.function("nvrtcGetProgramLog")
	nvrtc.getCUBINSize, nvrtc.getCUBIN = l.function("nvrtcGetCUBINSize"), l.function("nvrtcGetCUBIN")
	nvrtc.getPTXSize, nvrtc.getPTX = l.function("nvrtcGetPTXSize"), l.function("nvrtcGetPTX")
	nvrtc.getNumSupportedArchs, nvrtc.getSupportedArchs = l.function("nvrtcGetNumSupportedArchs"), l.function("nvrtcGetSupportedArchs")
	return l.missing
}

func loadCuBLAS(driver int) error {
	l, err := open("cuBLAS, of the CUDA toolkit", toolkitFiles("cublas", driver)...)
	if err != nil {
		return err
	}
	l.bind(&l.explain, "cublasGetStatusString")
	cublas.create, cublas.destroy = l.function("cublasCreate_v2"), l.function("cublasDestroy_v2")
	cublas.setStream, cublas.gemmEx = l.function("cublasSetStream_v2"), l.function("cublasGemmEx")
	return l.missing
}
