# Each target does its own set-up. It needs Python 3.11 or newer, pip and make.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: play test lint engine

play: engine
	$(BIN)/pytest playthroughs/ -n auto --alluredir allure-results

test: engine
	$(BIN)/pytest tests/ -n 2

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	find . -name '.?*' -prune -o -name playtest-runs -prune -o -name '*.gd' -exec $(BIN)/gdlint {} +
	$(BIN)/mypy

# System packages are touched only when Xvfb is missing, through sudo unless this is root.
engine: $(INSTALLED)
	$(BIN)/playtest install $(if $(shell command -v Xvfb),,--with-deps)

# Debian's Python cannot put pip in a virtualenv by itself, so the system's pip does it there.
$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv --without-pip $(VENV)
	$(BIN)/python -m ensurepip --default-pip >/dev/null 2>&1 \
		|| $(PYTHON) -m pip --python $(BIN)/python install --quiet pip
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
