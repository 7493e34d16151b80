VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
BUILD     := -trimpath -ldflags '-s -w -X main.release=$(VERSION)'
PLATFORMS := linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
SHA256    := $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)

# scripts/install-tools puts here what it cannot, or need not, install for the whole machine.
export PATH := $(PATH):$(CURDIR)/.tools/bin

.PHONY: build install test test-external test-slurm tools lint test-editors vscode race dist bench clean

build:
	CGO_ENABLED=0 go build $(BUILD) -o bin/bmc ./cmd/bmc

# Into GOBIN, which is ~/go/bin unless you set it.
install:
	CGO_ENABLED=0 go install $(BUILD) ./cmd/bmc

test:
	.ci/run

# Real browsers, and the real readers of the files that bmc writes. It needs Node.js and Python.
test-external: build
	scripts/install-tools external
	cd testdata/external && PYTHONPATH=$(CURDIR)/.tools/python node --test

test-slurm:
	scripts/install-tools slurm
	go mod download
	scripts/with-slurm go test ./cmd/bmc -count=1 -run TestSlurm

tools:
	scripts/install-tools

lint: tools
	.tools/bin/golangci-lint run

test-editors: build vscode
	scripts/test-editors

vscode:
	cd editors/vscode && npm ci && npm run package

race:
	go test -race ./...

dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		name=bmc-$(VERSION)-$$platform; \
		mkdir -p dist/$$name; \
		CGO_ENABLED=0 GOOS=$${platform%-*} GOARCH=$${platform#*-} go build $(BUILD) -o dist/$$name/ ./cmd/bmc; \
		cp -R README.md CHANGELOG.md LICENSE docs dist/$$name/; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && $(SHA256) *.tar.gz > SHA256SUMS

bench: build
	go run ./bench $(BENCH_FLAGS)

clean:
	rm -rf bin dist
