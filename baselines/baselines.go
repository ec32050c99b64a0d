// Package baselines lists the systems that the papers' own models are compared with,
// and those that bring in other people's. Each has a package below it.
package baselines

import (
	"github.com/ctrltext/ctrltext/baselines/internal/advst"
	"github.com/ctrltext/ctrltext/baselines/internal/attncopy"
	"github.com/ctrltext/ctrltext/baselines/internal/chat"
	"github.com/ctrltext/ctrltext/baselines/internal/editor"
	"github.com/ctrltext/ctrltext/baselines/internal/exec"
	"github.com/ctrltext/ctrltext/baselines/internal/mast"
	"github.com/ctrltext/ctrltext/baselines/internal/mueller"
	"github.com/ctrltext/ctrltext/baselines/internal/outputs"
	"github.com/ctrltext/ctrltext/baselines/internal/rule"
	"github.com/ctrltext/ctrltext/baselines/internal/sampler"
	"github.com/ctrltext/ctrltext/baselines/internal/skyline"
	"github.com/ctrltext/ctrltext/baselines/internal/unchanged"
	"github.com/ctrltext/ctrltext/experiments"
)

// All returns them.
func All() []experiments.Method {
	return []experiments.Method{
		attncopy.Method,
		rule.Method,
		mast.Method,
		advst.Method,
		editor.Method,
		unchanged.Method,
		sampler.Method,
		mueller.Method,
		skyline.Method,
		chat.Method,
		exec.Method,
		outputs.Method,
	}
}
