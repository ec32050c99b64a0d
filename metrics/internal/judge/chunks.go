package judge

// InChunks covers n outputs a few at a time, so that their cases take little memory
// and other runs get their turn at the Reader.
func InChunks(n int, do func(start, end int) error) error {
	const size = 128
	for start := 0; start < n; start += size {
		if err := do(start, min(start+size, n)); err != nil {
			return err
		}
	}
	return nil
}
