PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: book lab test lint bench scoreboard notebooks

book: $(INSTALLED)
	$(BIN)/jupyter-book build book/ --warningiserror --keep-going

lab: $(INSTALLED)
	$(BIN)/jupyter lab book/index.ipynb --notebook-dir=.

# The browser tests open the built book, so it is built first.
test: lint book
	$(BIN)/pytest -rs tests
	$(BIN)/pytest --nbval book/

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.speed

scoreboard: $(INSTALLED)
	$(BIN)/python -m benchmarks.scoreboard
	$(BIN)/python tools/refresh.py book/07-towards-99-7.ipynb book/scoreboard.ipynb

notebooks: $(INSTALLED)
	$(BIN)/python tools/refresh.py book/*.ipynb book/appendix/*.ipynb

$(INSTALLED): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -r requirements.txt
	touch $@
