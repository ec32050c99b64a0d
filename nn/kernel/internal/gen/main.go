// Command gen writes the assembly of package kernel. Each routine is described
// once and emitted for AVX2 and AVX-512; the matrix product also for NEON.
package main

import (
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
)

func main() {
	if err := os.WriteFile("../../asm_arm64.s", []byte(neonPanel()), 0o644); err != nil {
		log.Fatal(err)
	}
	build.ConstraintExpr("amd64")
	for _, set := range []*vectors{{suffix: "AVX2", lanes: 8}, {suffix: "AVX512", lanes: 16}} {
		set.arithmetic()
		set.activations()
		set.layers()
		set.panel("panel", float32s)
		if set.wide() {
			set.panel("panelBF16", bfloat16s)
			set.narrow()
			set.interleave()
		} else {
			set.panel("panelInt16", int16s)
			set.quantize()
			set.transposeBand()
		}
	}
	build.Generate()
}
