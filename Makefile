PYTHON ?= python3
BIN := .venv/bin
LEXICON ?= /usr/share/golly/Help/Lexicon
ENGINE_TESTS := $(addprefix tests/engine/,engines stepping objects fate/test_small_patterns.py \
	fate/endings/test_on_grids.py fate/test_decide.py::test_the_lexicons_answers)

.PHONY: analyze refresh report test test-lowest test-x86 lint bench snapshot docs

analyze refresh report: .venv/has-core
	$(BIN)/lifelex $@ $(ARGS)

test: .venv/has-test
	$(BIN)/pytest $(ARGS)

test-lowest: .venv/has-uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct --editable '.[test]'
	.venv/lowest/bin/pytest $(ARGS)

test-x86: .venv/has-uv
	.ci/x86 $(or $(ARGS),$(ENGINE_TESTS))

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/has-core
	$(BIN)/python benchmarks/bench.py $(ARGS)

snapshot: .venv/has-core
	$(BIN)/python -m lifelex.jobs.make_snapshot $(LEXICON)

docs: .venv/has-core
	$(BIN)/python docs/columns.py

.venv/has-core: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q engine pipeline
	touch $@

.venv/has-%: .venv/has-core
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	touch $@
