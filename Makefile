PYTHON ?= python3
CORES ?= all
BIN := .venv/bin

.PHONY: setup demo test lint bench bench-scaling

setup: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

demo: setup
	$(BIN)/snakemake --cores $(CORES) --quiet rules --config preset=demo
	@cat results/demo/table5.md
	@echo; echo "All tables and figures are in results/demo/cloze and results/demo/coherence. Open results/report.html."

test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow/Snakefile rules
	$(BIN)/snakemake --lint

bench: setup
	$(BIN)/python benchmarks/summary.py $(ARGS)

bench-scaling: setup
	$(BIN)/python benchmarks/scaling.py $(ARGS)
