PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test mutants lint bench

demo: .venv/installed
	$(BIN)/certify check instances/toy.yaml

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto

mutants: .venv/installed-dev
	$(BIN)/python tests/mutants.py $(FILES)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/pip install -q open-spiel
	$(BIN)/python -m benchmarks

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e '.[dev]'
	touch $@ .venv/installed
