PYTHON ?= python3
BIN := .venv/bin
# uv installs no bytecode. Unless Python may keep what it compiles, each command starts seconds later.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick lint docs serve-docs

demo: .venv/.installed  ## Run the main job on the bundled sample.
	@$(BIN)/ontokeep demo

test: .venv/.installed-test  ## Every test. One whose service or extra is absent skips, and says why.
	$(BIN)/pytest -n 2 --dist loadfile $(PYTEST_FLAGS)

quick: .venv/.installed-test  ## The tests that start no service and load no model.
	$(BIN)/pytest -n 2 -m "not slow" $(PYTEST_FLAGS)

lint: .venv/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

docs: .venv/.installed-docs  ## The manual and its generated reference, in site/.
	$(BIN)/mkdocs build --strict

serve-docs: .venv/.installed-docs  ## The same, at http://127.0.0.1:8000/. Its search needs a server.
	$(BIN)/mkdocs serve

# uv installs the dependencies many times faster than pip.
$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/.installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable .
	@touch $@

.venv/.installed-docs: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable ".[docs]"
	@touch $@ .venv/.installed

.venv/.installed-test: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --editable ".[test]"
	@touch $@ .venv/.installed .venv/.installed-docs
