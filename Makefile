# Each target does its own set-up. It needs Python 3.11 or newer, pip and make.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
UV := build/uv/bin/uv
OLDEST_TESTS ?= tests/quick tests/assist tests/report tests/plugin tests/engine/test_installing_godot.py \
	--ignore tests/assist/test_valley_riddle.py

# The Debian packages of what the tests run besides Godot.
MISSING = $(strip $(foreach tool,chromium git git-lfs xdotool,$(if $(shell command -v $(tool)),,$(tool))) \
	$(if $(shell command -v ip),,iproute2))
APT = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive \
	apt-get -qq -o DPkg::Lock::Timeout=120

# Many tests start Python anew, and each would compile the whole package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: play quick smoke test long lint docs oldest wine engine tools

play: engine
	$(BIN)/pytest playthroughs/ -n auto --alluredir allure-results --clean-alluredir
	@echo "Open playtest-runs/index.html to see the playthroughs."

# Rules, beliefs and diagnoses as pure functions. It needs no engine.
quick: $(INSTALLED)
	$(BIN)/pytest tests/quick -q

# A sample of the engine tests from every part of the product, for about two minutes.
smoke: engine
	$(BIN)/pytest tests/ -n 2 -m smoke -q

# One more worker than CI has cores, since many tests wait for real time.
test: engine tools
	$(BIN)/pytest tests/ -n 3 --dist worksteal -m "not long"

long: engine
	$(BIN)/pytest tests/ -n 2 -m long

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	find . \( -name '.?*' -o -name playtest-runs -o -name build \) -prune -o -name '*.gd' -exec $(BIN)/gdlint {} +
	$(BIN)/mypy
	$(BIN)/lint-imports

# Builds the manual as a searchable site in build/site, and fails on a broken link.
docs: $(INSTALLED)
	$(BIN)/zensical build --clean

# The tests that lean most on our dependencies, with the oldest release of each that we declare.
oldest: $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) build/oldest
	$(UV) pip install --quiet --python build/oldest --resolution lowest-direct --editable .
	$(UV) pip install --quiet --python build/oldest hypothesis markdown-it-py pyyaml
	build/oldest/bin/playtest install
	build/oldest/bin/pytest $(OLDEST_TESTS)

# Windows' Python under Wine, playing on the Linux engine. It needs Debian, Wine and micromamba.
wine: $(UV)
	$(UV) run --quiet --no-project --python $(PYTHON) --with-editable . tests/wine/prepare.py

$(UV):
	$(PYTHON) -m pip install --quiet --target build/uv uv

# System packages are touched only when Xvfb or Weston is missing. Without them the game plays headless.
engine: $(INSTALLED)
	{ command -v Xvfb && command -v weston; } >/dev/null || $(BIN)/playtest install --with-deps \
		|| echo "Going on without screenshots."
	$(BIN)/playtest install

tools: engine
	$(if $(MISSING),$(APT) update; $(APT) install -y --no-install-recommends $(MISSING) >/dev/null \
		|| { echo "The tests need these programs: $(MISSING)"; exit 1; })

# Debian's Python cannot put pip in a virtualenv by itself, so the system's pip does it there.
$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv --without-pip $(VENV)
	$(BIN)/python -m ensurepip --default-pip >/dev/null 2>&1 \
		|| $(PYTHON) -m pip --python $(BIN)/python install --quiet pip
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@
