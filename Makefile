PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
NATIVE_SOURCES := $(wildcard native/*.[ch]pp native/*/*.[ch]pp)
BUILD_INPUTS := pyproject.toml CMakeLists.txt $(NATIVE_SOURCES)

.PHONY: install demo test test-browser lint sanitize clean

install: $(VENV)/installed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sprague needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

# Each install compiles the kernels, so the linters come in one install with everything else.
$(VENV)/installed: EXTRAS := test
$(VENV)/linters: EXTRAS := test,lint,package
$(VENV)/installed $(VENV)/linters: $(BUILD_INPUTS) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$(EXTRAS)]'
	@$(BIN)/python -m compileall -q src  # as pip does for a wheel: compiling would double start-up
	@touch $@ $(VENV)/installed

demo: install
	$(BIN)/sprague solve array:1e9 2 3 40 --count
	$(BIN)/sprague solve number 3 5 7
	$(BIN)/sprague solve number 10^30 10^31

PYTEST := $(BIN)/python -m pytest -q -rsfE --numprocesses auto --maxprocesses 4 --dist worksteal

test: install
	$(PYTEST) --ignore tests/explorer/page

test-browser: install
	$(PYTEST) tests/explorer/page

lint: $(VENV)/linters
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/clang-format --dry-run --Werror $(NATIVE_SOURCES)
	$(BIN)/mypy
	$(BIN)/lint-imports

sanitize: install
	.ci/sanitize $(BIN)/python

clean:
	rm -rf $(VENV) build dist
