PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
DEMO := examples/demo
LOCK := uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --generate-hashes --no-header \
	--extra bedrock --extra vertex

.PHONY: demo test test-live lint bench lock schema cassettes

demo: $(VENV)/action.installed
	$(BIN)/triage run --provider local --issues $(DEMO)/issues.jsonl --tree $(DEMO)/tree.txt --codeowners $(DEMO)/CODEOWNERS

test: $(VENV)/dev.installed
	$(BIN)/pytest -q -n auto --dist worksteal

# Writes to the repository in TRIAGE_LIVE_REPO. A longer traceback would show arguments, and so secrets.
test-live: $(VENV)/dev.installed
	$(BIN)/pytest tests/live --live -q -rN --tb=short

lint: $(VENV)/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/dev.installed
	$(BIN)/python -m benchmarks.speed $(TRACKER)

lock:
	$(LOCK) -o requirements/action.txt
	$(LOCK) --extra dev --constraint requirements/action.txt -o requirements/dev.txt

schema: $(VENV)/dev.installed
	$(BIN)/python -c "import json, triage.project.config as c; print(json.dumps(c.config_schema(), indent=2))" > triage.schema.json

cassettes: $(VENV)/dev.installed
	RECORD_CASSETTES=1 $(BIN)/pytest -q tests/run/test_cassettes.py

# The lock files list everything. Left to resolve them, an older pip takes a newer PyJWT, which has no hash.
$(VENV)/%.installed: requirements/%.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-deps --require-hashes -r $<
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@
