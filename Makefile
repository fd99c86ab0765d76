# Any Python from 3.11 will do: make demo PYTHON=python3.13
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs benchmarks

demo: .venv/installed
	$(BIN)/labelaudit audit example

test: .venv/test-tools
	$(BIN)/pytest -n auto --maxprocesses 4

lint: .venv/lint-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/pyright --pythonpath $(BIN)/python
	$(BIN)/sqlfluff lint --processes 0 sql checks/sql diff/sql

docs: .venv/installed
	$(BIN)/python docs/generate.py

benchmarks: .venv/test-tools
	$(BIN)/python benchmarks/run.py $(PARTS)

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -e .
	touch $@

# irrCAC pins an old SciPy that it does not need.
.venv/test-tools: .venv/installed
	$(BIN)/pip install --quiet -e ".[test]"
	$(BIN)/pip install --quiet --no-deps irrCAC
	touch $@

.venv/lint-tools: .venv/installed
	$(BIN)/pip install --quiet -e ".[lint,spark]"
	touch $@
