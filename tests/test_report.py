import re
from dataclasses import replace

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from mnist_course import History, Score, answer, expect, load, results, say, table
from mnist_course.grids import Grid, grids
from mnist_course.report import STRICT
from mnist_course.sphinx import fingerprint

DATA = load()
MARKUP = '<script>"$x^$"</script>'


@pytest.fixture
def shown(monkeypatch):
    """Call a function as a notebook would, and return the markup of its one output."""
    monkeypatch.setattr(InteractiveShell.instance(), "kernel", object(), raising=False)

    def markup(function, *arguments, **options):
        with capture_output() as captured:
            function(*arguments, **options)
        (output,) = captured.outputs
        return output.data.get("text/html") or output.data["text/markdown"]

    return markup


@pytest.mark.parametrize("value", [0.1, 0.9, float("nan")])
def test_expect_fails_checks_but_only_tells_a_learner(value, monkeypatch, capsys):
    monkeypatch.delenv(STRICT, raising=False)
    expect(DATA, "Accuracy", value, 0.4, 0.6)
    assert "from 0.4 to 0.6" in capsys.readouterr().out
    monkeypatch.setenv(STRICT, "1")
    with pytest.raises(AssertionError, match="Accuracy is"):
        expect(DATA, "Accuracy", value, 0.4, 0.6)
    expect(DATA, "Accuracy", 0.5, 0.4, 0.6)
    expect(replace(DATA, packaged=False), "Accuracy", value, 0.4, 0.6)
    assert capsys.readouterr().out == ""


def test_text_in_tables_and_grids_stays_text(shown):
    for page in (
        shown(table, [{MARKUP: MARKUP}]),
        shown(grids, Grid(MARKUP, [1]), MARKUP, caption=MARKUP),
    ):
        assert "<script>" not in page and "&lt;script&gt;" in page


def test_a_script_gets_plain_text(capsys):
    say("It scores 9%.")
    with answer():
        results(
            {0.01: History(np.ones(1), [1], {"validation": [Score(1, 1, 8)]}, [], 1, 0)}, "Rate"
        )
    assert capsys.readouterr().out == "It scores 9%.\nRate  Validation\n0.01  87.50%\n"


def test_a_table_breaks_between_words_but_not_inside_a_mean_and_its_spread(shown):
    page = shown(table, [{"Model": "two layers", "Misses": "5,364 ± 233"}])
    assert ">two layers<" in page and ">5,364&nbsp;±&nbsp;233<" in page


def test_an_answer_is_one_closed_fold_that_holds_all_its_parts(shown):
    def reveal():
        with answer():
            say("It is **four**.")
            table([{"Sum": 4}])

    page = shown(reveal)
    assert page.startswith('<details class="answer"><summary>') and page.endswith("</details>")
    assert page.index("</summary>") < page.index("It is **four**.") < page.index("<table>")


def test_a_grid_shades_just_the_marked_cells(shown):
    page = shown(grids, Grid("a", [[1, -2.5], [3, 4]], np.s_[:, 1]), caption="")
    assert re.findall(r'bold">([^<]+)', page) == ["−2.5", "4"] and page.count("<span") == 4


def test_the_books_cache_key_follows_the_files(tmp_path):
    (tmp_path / "figure.js").write_text("1")
    before = fingerprint(tmp_path)
    (tmp_path / "__pycache__").mkdir()
    (tmp_path / "__pycache__" / "a.pyc").write_text("1")
    assert fingerprint(tmp_path) == before
    (tmp_path / "figure.js").write_text("2")
    assert fingerprint(tmp_path) != before
