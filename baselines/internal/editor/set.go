package editor

// A set holds small whole numbers as the bits of a string, so it can be shared and compared.
type set string

func (s set) has(i int) bool { return i/8 < len(s) && s[i/8]&(1<<(i%8)) != 0 }

func (s set) with(i int) set {
	bits := make([]byte, max(len(s), i/8+1))
	copy(bits, s)
	bits[i/8] |= 1 << (i % 8)
	return set(bits)
}
