package runs

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/ctrltext/ctrltext/corpus"
	"github.com/ctrltext/ctrltext/experiments"
)

// An identity holds all that a run's or stage's result depends on, and nothing
// else, so that equal work is shared under any name.
type identity struct {
	Kind    string // the method's name, or the stage's kind
	Version int
	// Settings has paths as they were written, if Files stands for what they lead to.
	Settings json.RawMessage
	Data     string
	// whole is the hash of the data with all its test split, so that a sample needs no fit of its own.
	whole string
	// Files is the hash of what a FileUser or FolderUser reads.
	Files string `json:",omitempty"`

	// Control is asked of the test inputs. Training does not depend on it.
	Control corpus.Control `json:"Level,omitempty"`
	// Dev, unless empty, says that the run answers the dev sample, and how it is scored. Training does not depend on it.
	Dev []string `json:",omitempty"`

	// These are empty for a deterministic method.
	Seed      *uint64
	Precision experiments.Precision
	Kernel    string
	// Selection is how checkpoints are chosen. A stage has none.
	Selection []string

	// Attempt counts the earlier runs that are disputed.
	Attempt int `json:",omitempty"`
}

func (i identity) id() string {
	encoded, _ := json.Marshal(i) // Settings came from the encoder.
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:10])
}

// fit is the part that the runs of all controls and splits share.
func (i identity) fit() identity {
	i.Control, i.Dev, i.Data = "", nil, i.whole
	return i
}

// recipe names the part that a row's runs share, on any machine and whatever its files hold.
func (i identity) recipe() string {
	i.Files, i.Seed, i.Precision, i.Kernel, i.Attempt = "", nil, "", "", 0
	return i.id()
}

func (i identity) device() experiments.Device {
	if i.Kernel == gpuKernel.Name {
		return experiments.CUDA
	}
	return experiments.CPU
}
