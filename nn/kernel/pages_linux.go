package kernel

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for 2 MB pages under a new block of zeros. Products walk
// down columns, and with small pages each row would miss the TLB.
func preferHugePages(block []float32) {
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&block[0])), 4*len(block))
	// This is only advice. The second call drops any small pages that the block was
	// recycled with; they come back as zeros.
	if unix.Madvise(memory, unix.MADV_HUGEPAGE) == nil {
		_ = unix.Madvise(memory, unix.MADV_DONTNEED)
	}
}
