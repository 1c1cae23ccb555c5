from dataclasses import replace

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from mnist_course import History, Score, expect, load, plots, table
from mnist_course.report import STRICT
from mnist_course.sphinx import fingerprint

DATA = load()
MARKUP = '<script>"$x^$"</script>'


def shown(function, *arguments, **options):
    InteractiveShell.instance()
    with capture_output() as captured:
        function(*arguments, **options)
    (output,) = captured.outputs
    return output.data["text/html"]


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


def test_text_in_tables_and_plots_stays_text():
    pages = [
        shown(table, [{MARKUP: MARKUP}]),
        shown(plots.digits, DATA.train.images[:1], [MARKUP], caption=MARKUP),
        shown(
            plots.lines, [0, 1], {MARKUP: [0, 1], "b": [1, 0]}, xlabel="x", ylabel="y", caption=""
        ),
    ]
    for page in pages:
        assert "<script>" not in page and "&lt;script&gt;" in page


def test_mistakes_are_the_surest_wrong_answers_first():
    split = DATA.train[:4]
    logits = 5 * np.eye(10)[split.labels]
    wrong = (split.labels + 1) % 10
    logits[1, wrong[1]], logits[3, wrong[3]] = 6, 20
    page = shown(plots.mistakes, split, logits, caption="")
    assert "2 small grey images" in page
    assert page.index(f"{split.labels[3]} → {wrong[3]}") < page.index(
        f"{split.labels[1]} → {wrong[1]}"
    )


def test_confusion_names_the_commonest_mix_up():
    page = shown(plots.confusion, np.array([4, 4, 4, 9]), np.eye(26)[[9, 9, 4, 4]], caption="")
    assert "Class 4 is taken for 9 most often, 2 times" in page


def test_curves_cope_with_perfect_and_unscored_runs():
    perfect = History(np.ones(3), [1, 3], {"validation": [Score(1, 0, 5)] * 2}, [], 1, 0.1)
    unscored = replace(perfect, scores={})
    assert "loss and error" in shown(plots.curves, {"a": perfect, "b": perfect}, caption="")
    assert "Training loss against" in shown(plots.curves, {"a": perfect, "b": unscored}, caption="")


def test_the_books_cache_key_follows_the_files(tmp_path):
    (tmp_path / "figure.js").write_text("1")
    before = fingerprint(tmp_path)
    (tmp_path / "__pycache__").mkdir()
    (tmp_path / "__pycache__" / "a.pyc").write_text("1")
    assert fingerprint(tmp_path) == before
    (tmp_path / "figure.js").write_text("2")
    assert fingerprint(tmp_path) != before
