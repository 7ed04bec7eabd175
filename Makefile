PYTHON ?= python3
BIN := .venv/bin
# worksteal keeps neighbouring tests on one worker, which then builds their fixtures once.
PYTEST_FLAGS := -q -n auto --dist worksteal

.PHONY: demo test site coq test-lowest mutants lint bench

demo: .venv/installed
	$(BIN)/certify check instances/toy.yaml

test: .venv/installed-dev
	$(BIN)/pytest $(PYTEST_FLAGS)

# The test tools come second, so that they are new and change none of the lowest versions.
test-lowest: .venv/installed-dev
	$(BIN)/uv venv -q --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install -q --python .venv/lowest --resolution lowest-direct \
		-r pyproject.toml --extra dask --extra mabwiser --extra river
	$(BIN)/uv pip freeze -q --python .venv/lowest > .venv/lowest/versions.txt
	$(BIN)/uv pip install -q --python .venv/lowest -c .venv/lowest/versions.txt -e '.[dev]'
	.venv/lowest/bin/pytest $(PYTEST_FLAGS)

site: .venv/installed-dev
	$(BIN)/mkdocs build -q

coq:
	cd proofs/coq && coq_makefile -f _CoqProject -o CoqMakefile && $(MAKE) -f CoqMakefile

mutants: .venv/installed-dev
	$(BIN)/python tests/mutants.py $(FILES)
	$(if $(FILES),,$(BIN)/python tests/proofs/broken_formulas.py)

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
