PYTHON ?= python3
BIN := .venv/bin
# Compiling every module takes minutes. Python compiles those that it imports, and must keep them.
unexport PYTHONDONTWRITEBYTECODE
INSTALL ?= $(BIN)/python -m pip install --quiet --no-compile

.PHONY: run test lint format bench

run: .venv/installed
	$(BIN)/python -m pltool $(ARGS)

test: .venv/installed-dev
	$(BIN)/python -m pytest -n 2 $(ARGS)

lint: .venv/installed-dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm run --silent check

format: .venv/installed-dev node_modules
	$(BIN)/ruff format .
	npm run --silent format

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("pltool needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	touch $@ .venv/installed

node_modules: package.json
	npm install --silent
	touch $@
