# Each target first installs whatever it needs and the machine lacks.

export PATH := $(PATH):$(HOME)/.cargo/bin
# Many tests wait for other programs, so one more runs at a time than there are cores.
export RUST_TEST_THREADS ?= $(shell expr $$(nproc) + 1)
CORPUS ?= ../shared/corpus

.PHONY: demo test lint test-corpus test-install test-kattis test-arm test-cluster test-dist release dist

demo:
	@scripts/setup.sh rust judge avr
	cargo run --locked --release -- demo

test:
	@scripts/setup.sh rust judge avr tests
	cargo test --locked --workspace

lint:
	@scripts/setup.sh rust judge avr lint
	scripts/lint.sh

test-corpus:
	@scripts/setup.sh rust judge avr tests
	BOARDJUDGE_CORPUS="$(abspath $(CORPUS))" cargo test --locked --workspace -- --ignored corpus

test-install:
	@scripts/setup.sh rust judge avr
	scripts/test-install.sh

test-kattis:
	@scripts/setup.sh rust judge kattis
	cargo build --locked -p boardjudge
	scripts/test-kattis.sh target/debug/boardjudge

test-arm:
	@scripts/setup.sh rust
	scripts/test-arm.sh

test-cluster: release
	@scripts/setup.sh judge cluster
	scripts/test-cluster.sh target/release/boardjudge

release:
	@scripts/setup.sh rust
	cargo build --locked --release

dist:
	@scripts/setup.sh rust dist
	scripts/dist.sh $(PROCESSORS)

test-dist: dist
	@scripts/setup.sh roots
	scripts/test-dist.sh
