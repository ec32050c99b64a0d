package cuda

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"time"
	"unsafe"
)

// A stream runs commands in order, beside those of other streams. It holds some back,
// so that the indices which they read cross to the GPU in one copy.
//
// A failure panics, since kernel.Device has no errors. The harness fails that run alone.
type stream struct {
	gpu
	handle, blas uintptr
	kernels      map[string]uintptr
	owned        *[]resource

	queue   []func() error
	issued  chan struct{} // is closed when all that has left the queue is issued
	failure error

	// The table is host memory that the GPU can reach, and mirror its copy on the GPU.
	// Its length is the part in use, of which the first words have been sent.
	table  []int
	mirror uintptr
	sent   int
}

// A resource is a handle and the function that frees it.
type resource struct {
	free   function
	handle uintptr
}

// heldBack is how many commands wait at most. More would leave the GPU idle.
const heldBack = 32

const wordSize = unsafe.Sizeof(0)

func newStream() (*stream, error) {
	g, err := openGPU()
	if err != nil {
		return nil, err
	}
	s := &stream{gpu: g, kernels: map[string]uintptr{}, owned: new([]resource)}
	// A generator has no end that its caller announces, so its memory goes with the collector.
	runtime.AddCleanup(s, func(owned *[]resource) {
		_ = g.do(func() error { // Nobody is left to tell.
			for _, r := range slices.Backward(*owned) {
				_ = r.free.call(r.handle)
			}
			return nil
		})
	}, s.owned)
	const nonBlocking = 1
	if err := s.obtain(func() error { return cu.streamCreate.call(uintptr(unsafe.Pointer(&s.handle)), nonBlocking) }); err != nil {
		return nil, err
	}
	s.own(cu.streamDestroy, s.handle)
	// cuBLAS repeats its results only if each stream has a handle of its own.
	if err := s.obtain(func() error { return cublas.create.call(uintptr(unsafe.Pointer(&s.blas))) }); err != nil {
		return nil, err
	}
	s.own(cublas.destroy, s.blas)
	return s, s.do(func() error { return cublas.setStream.call(s.blas, s.handle) })
}

// obtain makes a call that needs memory. Finished work holds its own until the collector has found it, and its cleanup has run.
func (s *stream) obtain(call func() error) error {
	err := s.do(call)
	for pause := 10 * time.Millisecond; err != nil && pause < 2*time.Second; pause *= 2 {
		runtime.GC()
		time.Sleep(pause)
		err = s.do(call)
	}
	if err != nil {
		return fmt.Errorf("the GPU failed: %w; with a lower --jobs, fewer runs share its memory", err)
	}
	return nil
}

func (s *stream) own(free function, handle uintptr) {
	*s.owned = append(*s.owned, resource{free, handle})
}

func (s *stream) must(calls func() error) {
	if err := s.do(calls); err != nil {
		panic(fmt.Errorf("the GPU failed: %w", err))
	}
}

func (s *stream) allocate(with, free function, bytes uintptr) (memory unsafe.Pointer) {
	if err := s.obtain(func() error { return with.call(uintptr(unsafe.Pointer(&memory)), bytes) }); err != nil {
		panic(err)
	}
	s.own(free, uintptr(memory))
	return memory
}

func (s *stream) enqueue(command func() error) {
	if s.queue = append(s.queue, command); len(s.queue) == heldBack {
		go s.take()() // Issuing takes as long as all the rest, so another core does it.
	}
}

// take empties the queue, and returns a function that issues what it held, once all
// earlier commands are issued. Only one such function at a time touches s.failure.
func (s *stream) take() func() {
	commands, fresh, to := s.queue, s.table[s.sent:], s.mirrored(s.sent)
	before, issued := s.issued, make(chan struct{})
	s.queue, s.sent, s.issued = make([]func() error, 0, heldBack), len(s.table), issued
	return func() {
		defer close(issued)
		if before != nil {
			<-before
		}
		s.failure = s.do(func() error {
			err := s.failure
			if err == nil && len(fresh) > 0 {
				err = cu.memcpyHtoDAsync.call(to, uintptr(unsafe.Pointer(&fresh[0])), uintptr(len(fresh))*wordSize, s.handle)
			}
			for i := 0; err == nil && i < len(commands); i++ {
				err = commands[i]()
			}
			return err
		})
	}
}

// wait returns when all commands are done. The table is then free, but still readable.
func (s *stream) wait() {
	s.take()()
	s.must(func() error { return cmp.Or(s.failure, cu.streamSynchronize.call(s.handle)) })
	s.table, s.sent = s.table[:0], 0
}

func (s *stream) mirrored(word int) uintptr { return s.mirror + uintptr(word)*wordSize }

// reserve returns words of the table, and the address at which the next command finds
// them. A command may reserve only once, since making room drops all that came before.
func (s *stream) reserve(words int) ([]int, uintptr) {
	if len(s.table)+words > cap(s.table) {
		s.wait()
	}
	if words > cap(s.table) {
		size := max(2*words, 1<<19)
		s.table = unsafe.Slice((*int)(s.allocate(cu.memAllocHost, cu.memFreeHost, uintptr(size)*wordSize)), size)[:0]
		s.mirror = uintptr(s.allocate(cu.memAlloc, cu.memFree, uintptr(size)*wordSize))
	}
	start := len(s.table)
	s.table = s.table[:start+words]
	return s.table[start:], s.mirrored(start)
}

// send reserves room for lists, and returns the address of each.
func (s *stream) send(lists ...[]int) (addresses []uintptr) {
	words := 0
	for _, list := range lists {
		words += len(list)
	}
	room, address := s.reserve(words)
	for _, list := range lists {
		addresses = append(addresses, address)
		room, address = room[copy(room, list):], address+uintptr(len(list))*wordSize
	}
	return addresses
}

// A grid is the blocks of a launch, and the threads of each.
type grid struct{ x, y, threads int }

// launch queues a kernel. Each of its parameters takes whole words.
func (s *stream) launch(name string, g grid, parameters []uintptr) {
	if g.x == 0 {
		return
	}
	kernel := s.kernels[name]
	if kernel == 0 {
		s.must(func() error {
			return cu.moduleGetFunction.call(uintptr(unsafe.Pointer(&kernel)), s.module, uintptr(cString(name)))
		})
		s.kernels[name] = kernel
	}
	s.enqueue(func() error {
		// The driver's list of options: 1 names the parameters, 2 their size, and 0 ends it.
		options := &struct {
			one        uintptr
			parameters *uintptr
			two        uintptr
			size       *uintptr
			zero       uintptr
		}{1, &parameters[0], 2, new(uintptr(len(parameters)) * wordSize), 0}
		return cu.launchKernel.call(kernel, uintptr(g.x), uintptr(g.y), 1, uintptr(g.threads), 1, 1, 0, s.handle, 0, uintptr(unsafe.Pointer(options)))
	})
}

// latest returns the last words that were reserved. A kernel may answer into them, since
// it reads their mirror.
func (s *stream) latest(words int) []int { return s.table[len(s.table)-words:] }
