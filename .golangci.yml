version: "2"

run:
  tests: true

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - intrange
    - misspell
    - revive
    - rowserrcheck
    - unconvert
    - usetesting
  exclusions:
    generated: strict
    # Closing what was only read, and printing progress.
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
