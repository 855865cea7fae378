PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: course test lint site test-site lessons constraints

course: $(READY)
	$(BIN)/svm-course $(ARGS)

# A notebook's cells share one kernel, so each file stays with one worker.
test: $(READY)
	$(BIN)/pytest --nbval --nbval-current-env --numprocesses=auto --maxprocesses=4 --dist=loadfile $(ARGS)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

site: $(READY)
	rm -rf build/site
	$(BIN)/python -m website build/site $(ARGS)

test-site: site
	$(BIN)/pytest --numprocesses=2 tests/live_site

lessons: $(READY)
	$(BIN)/python -m svm_course.cli.refresh $(ARGS)

# Needs uv. Pins are kept where they still fit; ARGS=--upgrade moves them all.
constraints:
	uv pip compile pyproject.toml --all-extras --universal --python-version=3.11 \
		--no-header --no-annotate --quiet --output-file=constraints.txt $(ARGS)

$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"The course needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable '.[test,lint,site]'
	touch $@
