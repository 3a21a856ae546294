PREFIX ?= /usr/local
GO ?= go

# pflag imports net, which with cgo would link zcc to libc and slow its start.
export CGO_ENABLED = 0

VERSION = $(shell bin/zcc --version | sed -n '1s/^zcc //p')
DIST = zcc-$(VERSION)-linux-amd64

.PHONY: build test lint generate install dist bench conformance programs pgo clean

build:
	$(GO) build -trimpath -tags runtimesignals -ldflags=-checklinkname=0 -o bin/zcc ./cmd/zcc

test:
	$(GO) test -tags runtimesignals -ldflags=-checklinkname=0 ./...
	CGO_ENABLED=1 $(GO) test -race -run Concurrent ./frontend ./compile

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	$(GO) vet -tags runtimesignals ./...
	$(GO) tool staticcheck -tags runtimesignals ./...

# Rewrites the golden files, and the documents that come from the option table.
generate:
	$(GO) test ./tests -update -run 'Golden|Manual'

install: build
	install -D -m 755 bin/zcc "$(DESTDIR)$(PREFIX)/bin/zcc"
	install -D -m 644 share/zcc.1 "$(DESTDIR)$(PREFIX)/share/man/man1/zcc.1"
	install -D -m 644 share/zcc.bash "$(DESTDIR)$(PREFIX)/share/bash-completion/completions/zcc"
	install -D -m 644 share/zcc.zsh "$(DESTDIR)$(PREFIX)/share/zsh/site-functions/_zcc"
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/doc/zcc" README.md CHANGELOG.md CONTRIBUTING.md
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/doc/zcc/docs" docs/*.*

dist: build
	rm -rf dist/$(DIST)
	$(MAKE) install DESTDIR=dist/ PREFIX=$(DIST)
	tar -C dist --owner=0 --group=0 -czf dist/$(DIST).tar.gz $(DIST)
	rm -r dist/$(DIST)

# The next four fetch outside code from Debian's packages. ARGS picks a part of it.
bench: build
	$(GO) run ./tests/bench $(ARGS)
	$(if $(ARGS),,$(GO) test ./codegen/opt -run '^$$' -bench LargeFunction)

conformance: build
	$(GO) run ./tests/conformance -cc 'bin/zcc -O0' $(ARGS)
	$(GO) run ./tests/conformance -cc 'bin/zcc -O2 -g -fintegrated-as' $(or $(ARGS),execute)

programs: build
	$(GO) run ./tests/realworld -cc 'bin/zcc -O0' $(ARGS)
	$(GO) run ./tests/realworld -cc 'bin/zcc -O2 -g' $(ARGS)

# Renews the profile by which Go optimises zcc.
pgo:
	$(GO) run ./tests/bench -profile cmd/zcc/default.pgo

clean:
	rm -rf bin dist
