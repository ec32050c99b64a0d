// Package palette holds the colours of the report's page and the rating page.
package palette

import _ "embed"

// CSS declares each colour as a custom property, for light and dark pages.
//
//go:embed palette.css
var CSS string
