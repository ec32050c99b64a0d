// Retrieval is ctrltext with one more system and one more metric. To start your
// own, copy this folder and run "go mod init" and "go mod tidy" in it.
package main

import (
	"os"

	"github.com/ctrltext/ctrltext/cmd"
)

func main() {
	app := cmd.Builtin()
	app.Methods = append(app.Methods, nearestMethod)
	app.Metrics = append(app.Metrics, lengthMetric)
	os.Exit(app.Main())
}
