# Each target sets up .venv for itself. Choose the interpreter with `make PYTHON=python3.12`.
PYTHON ?= python3
BIN := .venv/bin
GAME := examples/locksmith.bas
HAS_DISPLAY := $(DISPLAY)$(WAYLAND_DISPLAY)$(filter Darwin,$(shell uname))

# With the clock frozen there, the code is 3153.
SCRIPTED_GAME := --freeze-clock 4660 --keys 'x1122\n3345\n1356\n3513\n3153\n'

.PHONY: run install test lint bench clean

run: .venv/installed
	@mkdir -p build
	$(BIN)/bas2tap $(GAME) -o build/locksmith.tap
	$(BIN)/bas2py $(GAME) -o build/locksmith.py
	$(BIN)/basrun $(GAME) --verify
ifneq ($(HAS_DISPLAY),)
	$(BIN)/basrun $(GAME)
else
	@echo "There is no display, so here is a scripted game."
	$(BIN)/basrun $(GAME) $(SCRIPTED_GAME) --screenshot build/locksmith.png
	@echo "The picture is build/locksmith.png. To play in a terminal: $(BIN)/basrun $(GAME)"
endif

install: .venv/installed

# Many tests start a command, which takes twice as long if Python may not keep its bytecode.
# Tests in one file share compiled programs, so each file goes to one process.
test: .venv/installed-dev
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

# `make bench ONLY="z80 scale"` runs some of the parts.
bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(ONLY)

clean:
	rm -rf .venv build dist *.egg-info .hypothesis .mypy_cache .pytest_cache .ruff_cache .import_linter_cache

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -e .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -e '.[$*]'
	@touch $@ .venv/installed
