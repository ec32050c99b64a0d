package pretrained

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gomlx/go-huggingface/hub"

	"github.com/ctrltext/ctrltext/corpus/download"
	"github.com/ctrltext/ctrltext/corpus/whole"
)

// FolderVariable names a folder that holds models as OWNER/NAME, in place of the hub.
const FolderVariable = "CTRLTEXT_MODELS"

const configFile, tokenizerFile, weightsFile = "config.json", "tokenizer.json", "model.safetensors"

var modelFiles = []string{configFile, tokenizerFile, weightsFile}

// A Source says where a model is.
type Source struct {
	// Name is a folder, or a name on the Hugging Face hub such as distilbert/distilgpt2.
	Name string
	// Revision is a commit there. Without one, the main branch is fetched once and then kept.
	Revision string
	// Hash, unless empty, is what [Files.Hash] must be.
	Hash string
}

// Files are a model's, on this machine.
type Files struct {
	Dir string
	// Hash is the SHA-256 of config.json, tokenizer.json and model.safetensors, end to end.
	Hash string
}

// Fetch finds the files, and downloads them if it must. Its failures wrap [download.ErrUnavailable].
func (s Source) Fetch(ctx context.Context) (f Files, err error) {
	if f.Dir, err = s.locate(ctx); err == nil {
		f.Hash, err = hashOf(f.Dir)
	}
	if err == nil && s.Hash != "" && s.Hash != f.Hash {
		err = fmt.Errorf("the files in %s are damaged, or of another revision than %s; delete them, and any that they link to", f.Dir, s.Revision)
	}
	if err != nil {
		return f, cmp.Or(ctx.Err(), fmt.Errorf("%w: the model %s: %w\nTo supply it, save its %s in DIR/%[2]s and set %[5]s=DIR",
			download.ErrUnavailable, s.Name, err, strings.Join(modelFiles, ", "), FolderVariable))
	}
	return f, nil
}

func hashOf(dir string) (string, error) {
	sum := sha256.New()
	for _, name := range modelFiles {
		file, err := os.Open(filepath.Join(dir, name))
		if err != nil {
			return "", err
		}
		_, err = io.Copy(sum, file)
		if err = errors.Join(err, file.Close()); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

func holdsModel(dir string) bool {
	return !slices.ContainsFunc(modelFiles, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err != nil
	})
}

var (
	hubName = regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`)
	isOn    = regexp.MustCompile(`^(?i:1|on|yes|true)$`).MatchString
)

// locate looks in the hub's cache itself, because the client would ask the network first.
func (s Source) locate(ctx context.Context) (string, error) {
	if dir := os.Getenv(FolderVariable); dir != "" && holdsModel(filepath.Join(dir, s.Name)) {
		return filepath.Join(dir, s.Name), nil
	}
	if holdsModel(s.Name) || !hubName.MatchString(s.Name) {
		return s.Name, nil
	}
	repo := filepath.Join(cacheDir(), "models--"+strings.ReplaceAll(s.Name, "/", "--"))
	mainRef := filepath.Join(repo, "refs", "main")
	main, _ := os.ReadFile(mainRef)
	revision := cmp.Or(s.Revision, string(main), "main")
	if dir := filepath.Join(repo, "snapshots", revision); holdsModel(dir) {
		return dir, nil
	}
	if isOn(os.Getenv("HF_HUB_OFFLINE")) {
		return "", errors.New("it is not in the cache, and HF_HUB_OFFLINE is set")
	}
	dir, err := s.download(ctx, revision, repo)
	if err == nil && revision == "main" {
		err = whole.WriteFile(mainRef, []byte(filepath.Base(dir)), 0o666)
	}
	return dir, err
}

// cacheDir is the one that Hugging Face's own libraries use.
func cacheDir() string {
	if home := os.Getenv("HF_HOME"); home != "" {
		return cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(home, "hub"))
	}
	return cmp.Or(os.Getenv("HF_HUB_CACHE"), hub.DefaultCacheDir())
}

// download leaves the client behind when it must stop, since that takes no context and waits for ever.
func (s Source) download(ctx context.Context, revision, repoDir string) (string, error) {
	const patience = 30 * time.Second
	repo := hub.New(s.Name).WithRevision(revision).WithCacheDir(cacheDir()).WithAuth(os.Getenv("HF_TOKEN"))
	repo.Verbosity = 0
	var path string
	done := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < len(modelFiles) && err == nil; i++ {
			path, err = repo.DownloadFile(modelFiles[i])
		}
		done <- err
	}()
	for size := int64(0); ; {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case err := <-done:
			if failure, ok := errors.AsType[*url.Error](err); ok {
				err = failure.Err // The client repeats the address three times before it.
			}
			return filepath.Dir(path), err
		case <-time.After(patience):
			last := size
			if size = sizeOf(filepath.Join(repoDir, "blobs")); size == last {
				return "", fmt.Errorf("the hub sent nothing for %v", patience)
			}
		}
	}
}

func sizeOf(dir string) (size int64) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size += info.Size()
		}
	}
	return size
}
