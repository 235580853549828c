PYTHON ?= python3
BIN := .venv/bin
UV := uv==0.13.15
BENCHMARKS ?= call_throughput study_latency whole_pipeline pubmed_reading analysis_scaling \
	rule_intervals honest_rule audit_coverage

.PHONY: setup demo test lint docs bench lock

## Install into .venv.
setup: .venv/installed

## Run a simulated study in demo-study/.
demo: .venv/installed
	@$(BIN)/hypocast demo

## Run the tests. Those that need a server or a browser say so if it is absent.
test: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(TESTS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

## Write the pages of the manual that derive from the code.
docs: .venv/installed
	$(BIN)/python docs/write_reference.py

## Run the benchmarks that need no file of yours. Each prints JSON.
bench: .venv/installed-dev
	@for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -m benchmarks.$$name || exit 1; done

## Write requirements.lock anew after a change to the dependencies.
lock: $(BIN)/uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements.lock

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Hypocast needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check $(UV)

# uv is much faster, but it does not read pip's configuration, so pip is the fallback.
# Without compiled bytecode, Great Expectations takes three times as long to import.
install = $(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode \
	--constraint requirements.lock --editable $(1) \
	|| $(BIN)/pip install --quiet --constraint requirements.lock --editable $(1)

.venv/installed: pyproject.toml requirements.lock | $(BIN)/uv
	$(call install,.)
	@$(BIN)/python -m compileall -q assets checks dagster_project hypocast resources sensors
	@touch $@

.venv/installed-dev: .venv/installed
	$(call install,'.[dev$(comma)cluster]')
	@touch $@

comma := ,
