PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint wheel

# Augment the built-in corpus. Needs the base install only.
demo: .venv/base-installed
	$(BIN)/reparley demo --force

# A process with one thread on each core. A file's tests stay together, so that its models are trained once.
test: .venv/dev-installed
	OMP_NUM_THREADS=1 $(BIN)/pytest -q --numprocesses logical --maxprocesses 4 --dist loadfile

lint: .venv/dev-installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Install a wheel outside the checkout and run the main job. OPTIONS=--help lists the other ways.
wheel:
	$(PYTHON) scripts/check_install.py $(OPTIONS)

.venv/pyvenv.cfg:
	$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("reparley needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/base-installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) .
	touch $@

.venv/dev-installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(INSTALL) '.[all,dev]'
	$(BIN)/python scripts/install_resources.py
	touch $@ .venv/base-installed
