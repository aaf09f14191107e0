PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
PEERS := .cache/peers

.PHONY: install demo test lint kafka bench faults schemas lock

install: $(INSTALLED)

$(INSTALLED): requirements-dev.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements-dev.lock
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	touch $@

demo: $(INSTALLED)
	$(BIN)/tocsin demo

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

kafka:
	$(PYTHON) deploy/local_kafka.py

faults: $(INSTALLED)
	$(BIN)/python -m benchmarks.faults $(ARGS)

# Quix Streams pins an older pydantic, so it gets an environment of its own.
$(PEERS)/installed: pyproject.toml
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/python -m pip install --quiet quixstreams==3.28.1 --editable .
	touch $@

bench: $(INSTALLED) $(PEERS)/installed
	$(BIN)/python -m benchmarks.speed --quix-python $(PEERS)/bin/python $(ARGS)

schemas: $(INSTALLED)
	$(BIN)/python -m stream.schemas docs/schemas

# Needs uv.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra dev -o requirements-dev.lock
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --constraint requirements-dev.lock -o requirements.lock
