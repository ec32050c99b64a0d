// Package download obtains public files that are pinned by size and SHA-256,
// from a cache, a mirror or their public address.
package download

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/ctrltext/ctrltext/corpus/whole"
)

// MirrorVariable is the environment variable that NewFetcher takes its mirror from.
const MirrorVariable = "CTRLTEXT_MIRROR"

// ErrUnavailable is wrapped by every failure to obtain a file, unless the caller
// cancelled the attempt.
var ErrUnavailable = errors.New("file unavailable")

// A File is a public file whose content is known in advance.
type File struct {
	// Path is "owner/repo/commit/path" for a file on GitHub, or
	// "npm/package@version/path". A mirror and the cache use the same paths.
	Path   string
	Size   int64
	SHA256 string // in lower-case hexadecimal
	// Members, if not nil, pins a zip archive by the SHA-256 of the members that
	// matter, so that it may be repacked. Size is then only a limit.
	Members map[string]string
}

// pins has a path, a size and a SHA-256 on each line. ARCHIVE!MEMBER pins a member.
//
//go:embed pins.tsv
var pins string

// Pinned returns one of the files that the program knows. Any other has no valid content.
func Pinned(path string) File {
	f := File{Path: path}
	for line := range strings.Lines(pins) {
		fields := strings.Fields(line)
		if member, ok := strings.CutPrefix(fields[0], path+"!"); ok {
			if f.Members == nil {
				f.Members = map[string]string{}
			}
			f.Members[member] = fields[2]
		} else if fields[0] == path {
			f.Size, _ = strconv.ParseInt(fields[1], 10, 64) // Tests read every file.
			f.SHA256 = strings.Trim(fields[2], "-")
		}
	}
	return f
}

// URL returns the file's public address.
func (f File) URL() string {
	if strings.HasPrefix(f.Path, "npm/") {
		return "https://cdn.jsdelivr.net/" + f.Path
	}
	return "https://raw.githubusercontent.com/" + f.Path
}

// read returns what r holds, if that is exactly the file.
func (f File) read(r io.Reader) ([]byte, error) {
	if f.Members != nil {
		return f.readArchive(r)
	}
	data := make([]byte, f.Size)
	if n, err := io.ReadFull(r, data); err != nil {
		return nil, fmt.Errorf("it ends after %d of %d bytes: %w", n, f.Size, err)
	}
	if n, _ := io.CopyN(io.Discard, r, 1); n > 0 {
		return nil, fmt.Errorf("it is longer than the expected %d bytes", f.Size)
	}
	return data, checkHash("it", data, f.SHA256)
}

func checkHash(name string, data []byte, want string) error {
	sum := sha256.Sum256(data)
	if got := hex.EncodeToString(sum[:]); got != want {
		return fmt.Errorf("%s is damaged: its SHA-256 is %s, not %s", name, got, want)
	}
	return nil
}

// readUnder reads the file from a folder that is laid out as a mirror.
func (f File) readUnder(dir string) ([]byte, error) {
	r, err := os.Open(filepath.Join(dir, f.Path))
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the path
	}
	defer func() { _ = r.Close() }()
	return f.read(r)
}

// A Fetcher obtains files. It is safe for concurrent use if Progress and Retrying are.
type Fetcher struct {
	// Cache is the folder that keeps files once they are obtained. If it is empty,
	// nothing is kept.
	Cache string
	// Bundle, if not empty, is a folder of files that came with the program.
	Bundle string
	// Mirror, if not empty, is a folder or URL that stands in for the public address.
	Mirror string
	// Patience is how long a server may send nothing. Zero means 15 seconds.
	Patience time.Duration
	// Pause is the first wait before a busy server is asked again. Zero means a second.
	Pause time.Duration
	// Retrying, if not nil, is told of each such wait.
	Retrying func(name string, wait time.Duration)
	// Progress, if not nil, is told of the bytes that come over the network.
	Progress func(name string, done, total int64)
}

// NewFetcher returns a Fetcher that caches in the user's cache folder, finds its
// bundle beside the program, and takes its mirror from the environment.
func NewFetcher() (*Fetcher, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return nil, fmt.Errorf("finding the cache folder: %w", err)
	}
	program, err := os.Executable()
	return &Fetcher{
		Cache:  filepath.Join(dir, "ctrltext", "downloads"),
		Bundle: filepath.Join(filepath.Dir(program), "bundle"),
		Mirror: os.Getenv(MirrorVariable),
	}, err
}

// Read returns the file's content. The size and hash are checked on every call,
// and a damaged copy in the cache is replaced.
func (f *Fetcher) Read(ctx context.Context, file File) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, dir := range []string{f.Cache, f.Bundle} {
		if data, err := file.readUnder(dir); dir != "" && err == nil {
			return data, nil
		}
	}
	data, source, err := f.fetch(ctx, file)
	if err != nil {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, fmt.Errorf("%w: %s: %w\nTo supply it, save %s as DIR/%s and set %s=DIR (a folder or URL)",
			ErrUnavailable, source, err, file.URL(), file.Path, MirrorVariable)
	}
	f.keep(file, data)
	return data, nil
}

// fetch reads the file from its source, and says what that is.
func (f *Fetcher) fetch(ctx context.Context, file File) (data []byte, source string, err error) {
	switch {
	case f.Mirror == "":
		source = file.URL()
	case strings.HasPrefix(f.Mirror, "http://"), strings.HasPrefix(f.Mirror, "https://"):
		source = strings.TrimRight(f.Mirror, "/") + "/" + file.Path
	default:
		dir := strings.TrimPrefix(f.Mirror, "file://")
		data, err = file.readUnder(dir)
		return data, filepath.Join(dir, file.Path), err
	}
	data, err = f.get(ctx, source, file)
	return data, redacted(source), err
}

// keep caches a checked file. A cache that is full or read-only costs another
// download later, which is no reason to fail now.
func (f *Fetcher) keep(file File, data []byte) {
	if f.Cache != "" {
		_ = whole.WriteFile(filepath.Join(f.Cache, file.Path), data, 0o666)
	}
}
