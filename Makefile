PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint tables bench results rules

demo: .venv/installed
	$(BIN)/gpsearch demo

test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Needs NLTK's RTE corpus, and fetches it where it is missing.
tables: .venv/installed
	$(BIN)/gpsearch features rte3-dev -o features/rte3_dev.csv
	$(BIN)/gpsearch features rte3-test -o features/rte3_test.csv

# These three read the outside corpora from GPSEARCH_SHARED (by default ../shared), and want a quiet machine.
bench: .venv/installed-bench
	$(BIN)/python -m benchmarks

results: .venv/installed-bench
	$(BIN)/python -m benchmarks.accuracy --fresh $(ARGS)

# Evolves the ready-made rules in gpsearch/api/shipped/ again.
rules: .venv/installed-bench
	$(BIN)/python -m benchmarks.general

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@ .venv/installed
