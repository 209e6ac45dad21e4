VENV := .venv
BIN := $(VENV)/bin
PYTHON ?= python3
MIRROR ?= ../shared/upstream/2026-08-21

.PHONY: run test lint

$(VENV)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet -c constraints.txt -e '.[dev]'
	touch $@

run: $(VENV)/installed
	@$(BIN)/k8sbot start

test: $(VENV)/installed
	$(BIN)/pytest

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
