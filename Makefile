PYTHON ?= python3
# A package index to take torch from at the first install, such as one with a CPU build.
TORCH_INDEX ?=
# One more than the cores, since many tests wait for a server or a deadline.
PROCESSES ?= $(shell $(PYTHON) -c 'import os; print(min(os.cpu_count() + 1, 4))')
BIN := .venv/bin
INSTALL := $(BIN)/pip install --prefer-binary --config-settings editable_mode=compat --editable

.PHONY: run test install check

run: .venv/.runnable
	$(BIN)/enref serve --demo

# Without Node, the tests that need it are skipped and say so.
test: install $(if $(shell command -v npm),node_modules/.installed)
	$(BIN)/pytest --numprocesses $(PROCESSES) --dist worksteal $(ARGS)

install: .venv/.installed

check: install node_modules/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	ENREF_HOME=build/check $(BIN)/python manage.py makemigrations --check --dry-run
	ENREF_HOME=build/check $(BIN)/mypy
	npx tsc

.venv/.runnable: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Enref needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
ifneq ($(TORCH_INDEX),)
	$(BIN)/pip install --index-url '$(TORCH_INDEX)' --no-deps "$$(grep '^torch' requirements.txt)"
endif
	$(INSTALL) .
	touch $@

.venv/.installed: .venv/.runnable
	$(INSTALL) '.[dev]'
	touch $@

node_modules/.installed: package-lock.json
	npm ci
	touch $@
