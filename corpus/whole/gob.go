package whole

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"io"
	"os"
)

// Damaged is the error of a file that is no longer as it was written. The harness
// then does the work of the file's folder again.
type Damaged struct{ Path string }

func (d Damaged) Error() string { return d.Path + " is damaged" }

// WriteGob is [Write] for one value, which a checksum follows.
func WriteGob[T any](path string, value T) error {
	return Write(path, 0o666, func(w io.Writer) error {
		sum := crc32.NewIEEE()
		if err := gob.NewEncoder(io.MultiWriter(w, sum)).Encode(&value); err != nil {
			return err
		}
		_, err := w.Write(sum.Sum(nil))
		return err
	})
}

// ReadGob reads what [WriteGob] wrote. Files of the first release have no checksum.
func ReadGob[T any](path string) (value T, err error) {
	encoded, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	r := bytes.NewReader(encoded)
	err = gob.NewDecoder(r).Decode(&value)
	content, sum := encoded[:len(encoded)-r.Len()], encoded[len(encoded)-r.Len():]
	if err != nil || len(sum) > 0 && !bytes.Equal(sum, binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(content))) {
		return value, Damaged{path}
	}
	return value, nil
}
