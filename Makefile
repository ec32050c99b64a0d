SPEC ?= reproduce
ARGS ?=

ECHARTS := echarts@5.4.3
CHART_SCRIPT := npm/$(ECHARTS)/dist/echarts.min.js
CACHE := $(if $(filter Darwin,$(shell uname)),$$HOME/Library/Caches,$${XDG_CACHE_HOME:-$$HOME/.cache})
DOWNLOADS := $(CACHE)/ctrltext/downloads
DIST = ctrltext-$(shell go env GOOS)-$(shell go env GOARCH)
LINTER_VERSION := v2.15.0
LINTER := bin/golangci-lint-$(LINTER_VERSION)/golangci-lint
PYTHON_TOOLS := ruff==0.17.8 mypy==2.5.0 pytest==9.2.0

.PHONY: build reproduce test test-python test-transformers lint charts dist results test-arm64 generate bench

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
	@dir="$(DOWNLOADS)/npm/$(ECHARTS)"; [ ! -f "$$dir/dist/echarts.min.js" ] || exit 0; \
	mkdir -p "$$dir" && cd "$$dir" && archive=$$(npm pack --silent --fetch-retries 0 --fetch-timeout 20000 $(ECHARTS)) && \
	tar -xzf "$$archive" --strip-components=1 package/dist/echarts.min.js && rm "$$archive"

# The program reads its bundle as it reads a mirror, so the archive needs no network.
dist:
	rm -rf dist && mkdir -p dist/$(DIST)/bundle/$(dir $(CHART_SCRIPT))
	go build -trimpath -o dist/$(DIST)/ctrltext ./cmd/ctrltext
	@from="$$CTRLTEXT_MIRROR"; [ -f "$$from/$(CHART_SCRIPT)" ] || { $(MAKE) -s charts && from="$(DOWNLOADS)"; } && \
	cp "$$from/$(CHART_SCRIPT)" dist/$(DIST)/bundle/$(CHART_SCRIPT)
	cp -R README.md CHANGELOG.md LICENSE CITATION.cff docs dist/$(DIST)
	tar -C dist -czf dist/$(DIST).tar.gz $(DIST)

# Needs the finished experiments that the page names.
results: build
	awk -v report='bin/ctrltext report --format md $(ARGS)' -f docs/results.awk docs/results.md > bin/results.md
	mv bin/results.md docs/results.md

# The tests' heaps are small, so at the usual pace much of their time goes on collecting garbage.
test:
	GOGC=400 go test ./...

lint: $(LINTER)
	$(LINTER) run ./...
	go vet ./...

$(LINTER):
	GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

# It installs the package and its tools in an environment of their own.
test-python: build
	python3 -m venv bin/venv
	bin/venv/bin/pip install --quiet ./python $(PYTHON_TOOLS)
	bin/venv/bin/ruff check .
	bin/venv/bin/ruff format --check .
	cd python && ../bin/venv/bin/mypy && ../bin/venv/bin/pytest --quiet

# It holds package pretrained to Hugging Face's transformers, on the smallest real model.
test-transformers: bin/transformers
	CTRLTEXT_TEST_PYTHON="$(CURDIR)/$</bin/python" CTRLTEXT_TEST_MODELS=sentence-transformers/all-MiniLM-L6-v2 \
	go test -count=1 -v ./models/pretrained -run Transformers

# Conda's PyTorch comes without the gigabytes for GPUs that pip's brings.
bin/transformers:
	if command -v micromamba; then micromamba create --yes --quiet --prefix "$(CURDIR)/$@" --channel conda-forge pytorch-cpu transformers; \
	else python3 -m venv $@ && $@/bin/pip install --quiet torch transformers; fi || { rm -rf $@; exit 1; }

test-arm64:
	GOARCH=arm64 go test -exec qemu-aarch64 ./nn/kernel

generate:
	go generate ./...

# PEER is an optional command to compare with; see docs/speed.md.
bench: build
	bin/ctrltext bench --grid --peer "$$PEER" $(ARGS)
