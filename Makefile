# The first Python that can run the course. If there is none, python3 says why it cannot.
PYTHONS := python3 python3.14 python
PYTHON ?= $(shell for p in $(PYTHONS); do \
	$$p tools/supported.py >/dev/null 2>&1 && echo $$p && exit; done; echo python3)
BIN := .venv/bin
INSTALLED := .venv/installed
TOOLS := .venv/installed-tools
NODE := node_modules/.package-lock.json
STRICTLY := --warningiserror --keep-going

.PHONY: book lab site site-without-solutions test lint bench scoreboard notebooks

book: $(INSTALLED)
	$(BIN)/jupyter-book build book/ $(STRICTLY)

lab: $(INSTALLED)
	$(BIN)/jupyter lab book/index.ipynb --notebook-dir=.

site: book
	$(BIN)/python -m website.build book build/site

# The copy has the same code cells, so it borrows the book's results and runs nothing again.
site-without-solutions: book
	rm -rf build/class
	$(BIN)/mnist-course build/class --without-solutions >/dev/null
	mkdir build/class/book/_build
	cp -R book/_build/.jupyter_cache build/class/book/_build/
	$(BIN)/jupyter-book build build/class/book/ $(STRICTLY)
	$(BIN)/python -m website.build build/class/book build/site-without-solutions

# The tests open the built book and site, and compare the build's outputs as nbval would.
test: lint site
	$(BIN)/pytest -rs --numprocesses 2 --dist loadfile tests
	$(BIN)/pytest --nbval book/00*.ipynb book/02-*.ipynb

lint: $(TOOLS) $(NODE)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npm run --silent lint

bench: $(TOOLS)
	$(BIN)/python -m benchmarks.speed

scoreboard: $(TOOLS)
	$(BIN)/python -m benchmarks.scoreboard
	$(BIN)/python tools/refresh.py book/07-towards-99-7.ipynb book/scoreboard.ipynb

notebooks: $(INSTALLED)
	$(BIN)/python tools/refresh.py book/*.ipynb book/appendix/*.ipynb

# An environment is made afresh only if it is missing, half made, or of an unsupported Python.
$(INSTALLED): requirements.txt pyproject.toml
	@{ $(BIN)/python tools/supported.py && $(BIN)/python -m pip --version; } >/dev/null 2>&1 \
		|| { $(PYTHON) tools/supported.py && $(PYTHON) -m venv --clear .venv; }
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

$(TOOLS): requirements-dev.txt $(INSTALLED)
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@

$(NODE): package.json package-lock.json
	@command -v npm >/dev/null || { echo "This needs npm, which comes with Node.js 26 or later."; exit 1; }
	npm ci
