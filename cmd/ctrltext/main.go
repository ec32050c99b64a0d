// Ctrltext reproduces "Toward Controllable Text Content Manipulation".
package main

import (
	"os"

	"github.com/ctrltext/ctrltext/cmd"
)

func main() { os.Exit(cmd.Builtin().Main()) }
