SPEC ?= reproduce
ARGS ?=

ECHARTS := echarts@5.4.3
LINTER_VERSION := v2.15.0
LINTER := bin/golangci-lint-$(LINTER_VERSION)/golangci-lint

.PHONY: build reproduce test lint charts test-arm64 generate bench

build:
	go build -o bin/ctrltext ./cmd/ctrltext

# Status 3 means that the data could not be had; ctrltext has said why, and how to supply it.
reproduce: build
	@[ -n "$$CTRLTEXT_MIRROR" ] || $(MAKE) -s charts >/dev/null 2>&1 || true
	@bin/ctrltext run "$(SPEC)" $(ARGS); status=$$?; \
	if [ $$status -ne 3 ] || [ "$(SPEC)" != reproduce ]; then exit $$status; fi; \
	printf '\nWithout the real data nothing is reproduced. Running the sample spec on generated data instead.\n\n' >&2; \
	bin/ctrltext run sample $(ARGS)

# ctrltext downloads the chart script itself, and checks its hash. This gets the same file from
# its npm package, for networks that reach package registries and nothing else.
charts:
	@cache="$${XDG_CACHE_HOME:-$$HOME/.cache}"; [ "$$(uname)" != Darwin ] || cache="$$HOME/Library/Caches"; \
	dir="$$cache/ctrltext/downloads/npm/$(ECHARTS)"; [ ! -f "$$dir/dist/echarts.min.js" ] || exit 0; \
	mkdir -p "$$dir" && cd "$$dir" && archive=$$(npm pack --silent --fetch-retries 0 --fetch-timeout 20000 $(ECHARTS)) && \
	tar -xzf "$$archive" --strip-components=1 package/dist/echarts.min.js && rm "$$archive"

test:
	go test ./...

lint: $(LINTER)
	$(LINTER) run ./...
	go vet ./...

$(LINTER):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

test-arm64:
	GOARCH=arm64 go test -exec qemu-aarch64 ./nn/kernel

generate:
	go generate ./...

# PEER is an optional command to compare with; see docs/speed.md.
bench: build
	bin/ctrltext bench --grid --peer "$$PEER" $(ARGS)
