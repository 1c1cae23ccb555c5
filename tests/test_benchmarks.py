"""The benchmarks' code at a tiny size, and the scoreboard's tie to the chapters."""

import ast
import json
import sys
from dataclasses import replace

import numpy as np
import pytest
from course import NOTEBOOKS

from benchmarks import convnets, loops, scoreboard, speed, tables, timings, unseen
from benchmarks.recipes import SEEDS, Recipe, recipes

SETUP = '''
import keras
from mnist_course import load, ramp
data, seed = load().first(200), 0
unused = 1

def network():
    """One layer."""
    keras.utils.set_random_seed(seed)
    start = [keras.Input((28, 28)), keras.layers.Rescaling(1 / 255), keras.layers.Flatten()]
    return keras.Sequential([*start, keras.layers.Dense(10)])
'''
CELL = 'train(network(), data, optimizer=keras.optimizers.SGD(ramp(0.5)), steps=3, order="file")'
TINY = Recipe("page", [SETUP], CELL)
BOARD = json.loads(scoreboard.BOARD.read_text())


@pytest.fixture(scope="module")
def ours():
    return timings.training(TINY, "ours", 1)


@pytest.mark.parametrize("peer", loops.PEERS)
def test_a_peer_does_the_same_work_on_a_first_call_and_a_repeat(peer, ours):
    assert timings.training(TINY, peer, 1)["misses"] == pytest.approx(ours["misses"], abs=2)
    assert abs(ours["misses"][0] - ours["misses"][1]) > 10


def test_the_limit_counts_the_matrix_products(ours):
    assert ours["operations"][0] == 3 * 100 * 2 * (2 * 784 * 10)
    counts = []
    case = unseen.Case((5,), 10, 1, images=10, filters=(2,))
    case.run(0, lambda model, *_, **__: counts.append(timings.operations(model)))
    assert counts == [2 * (2 * 9 * 2 * 26 * 26 + 3 * 338 * 5 + 3 * 5 * 10)]


def test_the_scoreboard_measures_the_model_that_a_seed_gives(ours):
    result = scoreboard.measure(TINY, 1)
    assert result["misses"] == ours["misses"][0] and result["parameters"] == 7850


def test_the_published_convnets_and_both_predictions_run(monkeypatch):
    whole = convnets.load(validation=False)
    small = replace(whole.first(16), test=whole.test[:8])
    monkeypatch.setattr(convnets, "load", lambda **_: small)
    results = [convnets.keras_io(1, images=16, epochs=2), convnets.one_cycle(1, images=16)]
    results += [timings.predicting(TINY, side, 1, images=8) for side in ("ours", "Keras")]
    assert [len(result["seconds"]) for result in results] == [2, 2, 2, 2]


def test_results_are_kept_added_to_and_written_as_tables(monkeypatch, tmp_path):
    measured = []

    def pretend(measure, seed):
        if measure is timings.best_rate:
            return {"rate": [10.0]}
        measured.append(seed)
        seconds = [2.0, 1.0] if "ours" in measure.args else [4.0 * seed, 3.0]
        return {"seconds": seconds, "misses": [70, 90], "operations": [5, 5]}

    manual = tmp_path / "speed.md"
    manual.write_text("Method\n\n## Results\n\nStale.\n")
    for name, value in {"fresh": pretend, "SAVED": tmp_path / "saved", "MANUAL": manual}.items():
        monkeypatch.setattr(speed, name, value)
    monkeypatch.setattr(speed, "machine", lambda: "A machine")
    for options in ("--repeats 1 --skip fit", "--repeats 2 softmax-mended --skip fit --write"):
        monkeypatch.setattr(sys, "argv", ["speed", *options.split()])
        measured.clear()
        speed.main()
    text = manual.read_text(encoding="utf-8")
    assert measured == [2, 2, 2] and text.startswith("Method") and "Stale" not in text
    assert "| softmax-mended | 2 | first | 2.00 | not run | 3.00× (2.00–4.00) |" in text
    assert "| repeat | 9 | **3.00×** | 6.0× |" in text
    assert "| 99.2%, keras.io at epoch 1 | 1 | 70.0 misses in 2.00 s |" in text
    assert tables.report({}, 1.0) == ""


def test_a_digest_follows_the_code_and_not_its_layout():
    def digest(old, new):
        assert old in SETUP + CELL
        return Recipe("page", [SETUP.replace(old, new)], CELL.replace(old, new)).digest

    for same in [("steps=3, ", "steps=3,  # few\n"), ("One layer", "Small"), ("d = 1", "d = 2")]:
        assert digest(*same) == TINY.digest
    for other in [("steps=3", "steps=4"), ("Dense(10)", "Dense(11)"), ("(200)", "(300)")]:
        assert digest(*other) != TINY.digest


def test_the_scoreboard_was_measured_on_the_recipes_as_they_are():
    assert list(BOARD["models"]) == list(recipes()) and BOARD["seeds"] == list(SEEDS)
    assert not scoreboard.changed(), "Run python -m benchmarks.scoreboard --changed"


def test_the_scoreboard_never_gives_one_machine_the_results_of_another(monkeypatch, tmp_path):
    board = tmp_path / "scoreboard.json"
    board.write_text(json.dumps(BOARD))
    monkeypatch.setattr(scoreboard, "BOARD", board)
    monkeypatch.setattr(scoreboard, "machine", lambda: "Another machine")

    def run(option, measurements):
        results = [{"parameters": 1, "misses": 7}] * measurements
        monkeypatch.setattr(scoreboard, "fresh", lambda *_: results.pop())
        monkeypatch.setattr(sys, "argv", ["scoreboard", option])
        scoreboard.main()

    with pytest.raises(SystemExit):
        run("softmax-mended", 5)
    assert json.loads(board.read_text()) == BOARD
    with pytest.raises(IndexError):  # stopped in the second recipe
        run("--changed", 7)
    assert list(json.loads(board.read_text())["models"]) == ["softmax-article"]
    run("--changed", 5 * (len(recipes()) - 1))
    models = json.loads(board.read_text())["models"]
    assert [model["misses"] for model in models.values()] == [[7] * 5] * len(recipes())


def floor(page):
    """The low end of the band that a chapter holds its mended or final test accuracy to."""
    sources = [cell.source for cell in NOTEBOOKS[page] if "expect(" in cell.source]
    (low,) = (
        ast.literal_eval(node.args[3])
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "expect"
        if getattr(node.args[1], "value", "")
        in ("The mended test accuracy", "The final test accuracy")
    )
    return low


@pytest.mark.parametrize(
    "name", [*(n for n in recipes() if n.endswith("-mended")), "fast-one-minute"]
)
def test_a_mended_recipe_clears_its_floor_on_all_five_seeds(name):
    misses = np.array(BOARD["models"][name]["misses"])
    low = floor(recipes()[name].chapter.removesuffix(".ipynb"))
    assert len(misses) == 5 and (1 - misses / 10_000).min() >= low
