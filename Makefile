PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test test-system lint bench

run: $(VENV)/.run ## Start the demo: broker, daemon and dashboard, with no hardware
	$(BIN)/sudoku-edge demo

test: $(VENV)/.dev ## Run the tests
	$(BIN)/pytest

$(VENV)/.run: setup.cfg
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: $(VENV)/.run
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
