PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint tables bench results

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

# These two read the outside corpora from GPSEARCH_SHARED, and want a quiet machine.
GPSEARCH_SHARED ?= ../shared

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks

results: .venv/installed-bench
	NLTK_DATA=$(GPSEARCH_SHARED)/nltk_data $(BIN)/python -m benchmarks.accuracy --fresh

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@ .venv/installed
