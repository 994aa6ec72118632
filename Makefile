PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint validate docs bench

run: $(VENV)/.has-core
	$(BIN)/pokerphysics scaling --plot output/scaling.png
	$(BIN)/pokerphysics fit sample:wsop_main_2024_day7_stacks --stack 45000000 --plot output/fit.png

test: $(VENV)/.has-test
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

validate: $(VENV)/.has-core
	$(BIN)/pokerphysics validate --quick --output output/validation

docs: $(VENV)/.has-dev
	$(BIN)/mkdocs build --strict

bench: $(VENV)/.has-dev
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# Each stamp records that the package is installed with the extra of that name.
$(VENV)/.has-core: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.has-test $(VENV)/.has-dev: $(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
