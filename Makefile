PYTHON ?= python3
PROFILE ?= quick
LINUX ?= linux
SERIES ?= pkk
BIN := .venv/bin

# Passed through the environment, where the shell cannot misread them.
export PROFILE LINUX SERIES SHARE

.PHONY: help setup setup-libvirt reproduce calibrate nightly nightly-accept lint test test-all kernel-edit kernel-export train lock clean

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-15s %s\n", $$1, $$2 }' Makefile

setup: .venv/installed ## Install the host's packages and .venv/bin/iskios

.venv/installed: requirements/dev.txt pyproject.toml playbooks/host-packages.txt
	scripts/install-host-packages
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --require-hashes -r requirements/dev.txt
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/iskios setup || echo "Reports and comparisons work without that; builds do not." >&2
	touch $@

setup-libvirt: setup ## Add libvirt's Python bindings, for --backend libvirt
	$(BIN)/pip install --quiet --require-hashes -r requirements/libvirt.txt

reproduce: setup ## Build, measure and report; PROFILE=quick, paper, scan, tuning, options, iskios-2019, krx, erim, all or compatibility
	$(BIN)/iskios reproduce --profile "$$PROFILE"

calibrate: setup ## Time our call and return sequences and the paper's on this CPU
	$(BIN)/iskios calibrate

nightly: setup ## Measure quick and one share of the rest, and compare with the baselines; SHARE=NAME
	$(BIN)/iskios nightly $${SHARE:+--share "$$SHARE"}

nightly-accept: setup ## Make the last night the baseline; SHARE=NAME for one share's last run
	$(BIN)/iskios nightly-accept $${SHARE:+--share "$$SHARE"}

lint: setup ## Run every linter
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PATH="$$PWD/$(BIN):$$PATH" ansible-lint --offline playbooks
	$(BIN)/iskios dev lint

test: lint ## Linters, lit tests, unit tests, and guest tests on three builds
	$(BIN)/iskios dev lit
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-all: export ISKIOS_TEST_PROFILE = all
test-all: test ## The same, on every variant

kernel-edit: setup ## Make a git tree of Linux with the project's patches in LINUX=linux; SERIES=pkk, krx or erim
	$(BIN)/iskios dev kernel-edit "$$LINUX" --series "$$SERIES"

kernel-export: setup ## Write that tree's commits back to kernel-src/
	$(BIN)/iskios dev kernel-export "$$LINUX"

train: setup ## Learn anew which calls iskios inlines, into kernel-src/hot-calls.txt
	$(BIN)/iskios dev train

lock: setup ## Record the build root's package versions
	$(BIN)/iskios dev lock

clean: ## Remove .venv and tools' caches; runs, the kernel tree and the build cache stay
	rm -rf .venv .ansible .hypothesis .mypy_cache .pytest_cache .ruff_cache
	find src tests -name __pycache__ -prune -exec rm -r {} +
