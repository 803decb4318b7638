PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := .ci/node_modules/.bin

.PHONY: serve build test test-quick lint format bench bench-large bench-quality fuzz

serve: .venv/.installed
	$(BIN)/papershelf serve $(ARGS)

build: .venv/.installed
	$(BIN)/papershelf build $(ARGS)

test: .venv/.installed-dev .ci/node_modules/.installed
	$(BIN)/pytest $(ARGS)

# All but the tests in a browser and those that are marked as slow.
test-quick: .venv/.installed-dev .ci/node_modules/.installed
	$(BIN)/pytest --ignore tests/browser -m "not slow" $(ARGS)

lint: .venv/.installed-dev .ci/node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry site_builder
	$(NODE_BIN)/biome ci --error-on-warnings --config-path .ci static site_builder/serve/static
	$(NODE_BIN)/tsc --project .ci

format: .venv/.installed-dev .ci/node_modules/.installed
	$(BIN)/ruff check --fix --exit-zero .
	$(BIN)/ruff format .
	$(NODE_BIN)/biome check --write --config-path .ci static site_builder/serve/static

bench: .venv/.installed-bench
	$(BIN)/python -m benchmarks.speed $(ARGS)

bench-large: .venv/.installed-bench
	$(BIN)/python -m benchmarks.speed --large $(ARGS)

bench-quality: .venv/.installed-bench
	$(BIN)/python -m benchmarks.search_quality
	$(BIN)/python -m benchmarks.topics
	$(BIN)/python -m benchmarks.recommend
	$(BIN)/python -m benchmarks.dedup
	$(BIN)/python -m benchmarks.layouts

fuzz: .venv/.installed-dev
	$(BIN)/python -m tests.fuzz $(ARGS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Papershelf needs Python 3.11 or later; name one with PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@ .venv/.installed

# Without npm, the tests that need axe-core or lunr.js skip and say so.
.ci/node_modules/.installed: .ci/package.json
	@if command -v npm >/dev/null; then npm install --prefix .ci --no-package-lock --no-audit --no-fund && touch $@; fi
