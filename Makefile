PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test install check

run: install
	$(BIN)/enref serve --demo

# Without Node, the tests that need it are skipped and say so.
test: install $(if $(shell command -v npm),node_modules/.installed)
	$(BIN)/pytest $(ARGS)

install: .venv/.installed

check: install node_modules/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	ENREF_HOME=build/check $(BIN)/python manage.py makemigrations --check --dry-run
	ENREF_HOME=build/check $(BIN)/mypy
	npx tsc

.venv/.installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Enref needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable '.[dev]' --config-settings editable_mode=compat
	touch $@

node_modules/.installed: package-lock.json
	npm ci
	touch $@
