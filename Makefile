PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup demo test lint wheel bench

setup: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: setup
	$(BIN)/penname obfuscate examples/letter.txt --me examples/signed
	cat examples/paraphrase.txt
	$(BIN)/penname invert examples/paraphrase.txt

test: setup
	$(BIN)/pytest

# Installs the wheel alone, outside the checkout, and runs it.
wheel: setup
	set -e; scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	$(BIN)/python -m build --wheel --outdir "$$scratch" > /dev/null; \
	cd "$$scratch"; $(PYTHON) -m venv venv; \
	venv/bin/pip install --quiet --no-compile --constraint "$(CURDIR)/constraints.txt" *.whl; \
	venv/bin/penname obfuscate - --candidates 1 < "$(CURDIR)/examples/signed/rota.txt"; \
	venv/bin/penname invert - -n 2 < "$(CURDIR)/examples/paraphrase.txt"; \
	venv/bin/python -c "import penname.web.app as page; page.make_app(1, '')"

# PAIRS is a table of author, original and paraphrase. Without it, the examples are used.
bench: setup
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[bench]"
	$(BIN)/python benchmarks/rates.py $(if $(PAIRS),--pairs "$(PAIRS)")
	$(BIN)/python benchmarks/races.py $(if $(PAIRS),--pairs "$(PAIRS)")
	$(BIN)/python benchmarks/scaling.py $(if $(PAIRS),--pairs "$(PAIRS)")
	$(BIN)/python benchmarks/interfaces.py $(if $(PAIRS),--pairs "$(PAIRS)") \
		$(if $(MOST_SECONDS),--most-seconds $(MOST_SECONDS))

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
