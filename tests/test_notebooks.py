"""The committed notebooks: what they must hold, and that their checks can fail."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from mnist_course.report import STRICT

BOOK = Path(__file__).parents[1] / "book"
NOTEBOOKS = sorted([*BOOK.glob("*.ipynb"), *BOOK.glob("appendix/*.ipynb")])


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook_is_committed_as_the_refresh_tool_leaves_it(path):
    notebook = nbformat.read(path, as_version=4)
    assert path.stat().st_size < 1_000_000
    assert notebook.metadata.kernelspec.name == "python3" and "widgets" not in notebook.metadata
    for cell in notebook.cells:
        if cell.cell_type == "code":
            assert cell.execution_count, "nbval does not compare a cell that was never run"
            assert all(output.output_type != "error" for output in cell.outputs)
        else:
            assert not re.search(r"(```|:::)\{|\{\w+\}`", cell.source), "looks raw in JupyterLab"


# Full-length training is nbval's job. Here every run stops after 20 steps.
BRIEFLY = """
import mnist_course

def briefly(*arguments, epochs=None, steps=None, train=mnist_course.train, **options):
    return train(*arguments, steps=20, **options)

mnist_course.train = briefly
"""


@pytest.mark.parametrize("path", sorted(BOOK.glob("0*.ipynb")), ids=lambda path: path.stem)
def test_a_chapter_runs_on_other_data_with_every_cell_run_twice(path, tmp_path, monkeypatch):
    notebook = nbformat.read(path, as_version=4)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    (line,) = (i for i, source in enumerate(code) if "data = load()" in source)
    code[line] = code[line].replace("data = load()", 'data = load("data/fashion-sample.npz")')
    twice = [source for source in code for _ in range(2)]
    notebook.cells = [nbformat.v4.new_code_cell(source) for source in [BRIEFLY, *twice]]
    shutil.copytree(BOOK / "data", tmp_path / "data")
    monkeypatch.delenv(STRICT, raising=False)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    printed = "".join(output.get("text", "") for cell in notebook.cells for output in cell.outputs)
    assert "Not attempted yet" in str(notebook.cells)
    assert "The chapter as written gives" not in printed


SHUFFLE_LABELS = "data = load()\nnp.random.default_rng(0).shuffle(data.train.labels)"


@pytest.mark.parametrize(
    ("chapter", "right", "wrong"),
    [
        ("02", "data = load()", SHUFFLE_LABELS),
        ("04", "article = network(scale=1.0)", "article = network(scale=0.1)"),
        ("05", "depth, rate=0.25", "depth, rate=0.75"),
    ],
    ids=["labels", "initial weights", "dropout rate"],
)
def test_nbval_fails_when_a_result_is_wrong(chapter, right, wrong, tmp_path):
    notebook = nbformat.read(next(BOOK.glob(f"{chapter}-*.ipynb")), as_version=4)
    (cell,) = (cell for cell in notebook.cells if right in cell.source)
    cell.source = cell.source.replace(right, wrong)
    nbformat.write(notebook, tmp_path / "broken.ipynb")
    shutil.copy(BOOK / "conftest.py", tmp_path)
    command = [sys.executable, "-m", "pytest", "--nbval", "-x", "--color=no", "broken.ipynb"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert re.search(r"AssertionError.*The chapter as written gives", result.stdout), result.stdout


def test_the_book_build_fails_when_a_result_is_wrong(tmp_path):
    shutil.copy(BOOK / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: index\n")
    notebook = nbformat.read(BOOK / "index.ipynb", as_version=4)
    source = "from mnist_course import expect, load\nexpect(load(), 'Accuracy', 0.1, 0.9)"
    notebook.cells = [notebook.cells[0], nbformat.v4.new_code_cell(source)]
    nbformat.write(notebook, tmp_path / "index.ipynb")
    command = [shutil.which("jupyter-book", path=Path(sys.executable).parent), "build", tmp_path]
    relaxed = {name: value for name, value in os.environ.items() if name != STRICT}
    result = subprocess.run(command, capture_output=True, text=True, env=relaxed)
    assert result.returncode != 0 and "Accuracy is 0.1" in result.stdout + result.stderr
