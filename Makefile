PYTHON ?= python3
CORES ?= all
UV ?= uv
BIN := .venv/bin

.PHONY: setup bytecode lock demo test test-quick lint bench bench-scaling bench-overhead gpu-check

setup: .venv/installed

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[dev]'
	touch $@

PLANNING := langcodes|mwparserfromhell|openpyxl|pyarrow|regex|sentencex
RESOLVE = $(UV) pip compile pyproject.toml --quiet --universal --python-version 3.11 --fork-strategy fewest --no-annotate

# Snakemake moves an environment's file before conda reads it, and rebuilds the environment only when that
# file changes, so the pins are written into it. PyTorch chooses its own CUDA libraries, or none.
lock:
	$(RESOLVE) --extra dev --extra bench --custom-compile-command 'make lock' --output-file requirements.lock $(ARGS)
	pins=$$($(RESOLVE) --extra thai --constraints requirements.lock --no-header) && \
	{ sed '/- pip:/q' envs/ensue.yaml; echo "$$pins" | grep -Ev '^(cuda-|nvidia-|triton=)' | sed 's/^/      - /'; } > envs/new
	mv envs/new envs/ensue.yaml
	{ sed '/- pip:/q' envs/planning.yaml; grep -E ' ($(PLANNING))==' envs/ensue.yaml; } > envs/new
	mv envs/new envs/planning.yaml

# Every job and test imports the package. Where Python may not write bytecode, each would compile it anew.
bytecode: setup
	$(BIN)/python -m compileall -q workflow/scripts

demo: bytecode
	$(BIN)/ensue run demo --cores $(CORES) --config preset=demo
	@echo; cat results/demo/table5.md

test: bytecode
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

test-quick: bytecode
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal -m 'not slow'

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=workflow/scripts $(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/snakefmt --check Snakefile workflow/Snakefile rules
	$(BIN)/snakemake --lint

.venv/peers: .venv/installed
	$(BIN)/pip install --quiet --constraint requirements.lock --editable '.[bench]'
	touch $@

bench: setup .venv/peers
	$(BIN)/python benchmarks/summary.py $(ARGS)

bench-scaling: setup
	$(BIN)/python benchmarks/scaling.py $(ARGS)

bench-overhead: setup
	$(BIN)/python benchmarks/overhead.py $(ARGS)

gpu-check: $(if $(filter .venv/bin,$(BIN)),setup)
	PYTHONPATH=workflow/scripts $(BIN)/python benchmarks/gpu_check.py $(ARGS)
