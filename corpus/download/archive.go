package download

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
)

// maxMemberBytes bounds what an archive that is not yet checked can unpack to.
const maxMemberBytes = 64 << 20

// Unpack returns the members of a zip archive by name: all of them, or those that
// are pinned. Any other file is its own only member.
func (f *Fetcher) Unpack(ctx context.Context, file File) (map[string]string, error) {
	data, err := f.Read(ctx, file)
	if err != nil {
		return nil, err
	}
	if path.Ext(file.Path) != ".zip" {
		return map[string]string{path.Base(file.Path): string(data)}, nil
	}
	return file.unzip(data)
}

// readArchive returns what r holds, if that is an archive with the pinned members.
func (f File) readArchive(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, f.Size+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > f.Size {
		return nil, fmt.Errorf("it is longer than the limit of %d bytes", f.Size)
	}
	members, err := f.unzip(data)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(f.Members)) {
		content, ok := members[name]
		if !ok {
			return nil, fmt.Errorf("it lacks %s", name)
		}
		if err := checkHash(name, []byte(content), f.Members[name]); err != nil {
			return nil, err
		}
	}
	return data, nil
}

func (f File) unzip(data []byte) (map[string]string, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	members := map[string]string{}
	for _, member := range archive.File {
		if f.Members != nil && f.Members[member.Name] == "" {
			continue
		}
		r, err := member.Open()
		if err != nil {
			return nil, err
		}
		content, err := io.ReadAll(io.LimitReader(r, maxMemberBytes))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", member.Name, err)
		}
		members[member.Name] = string(content)
	}
	return members, nil
}
