"""The exercises as a learner meets them: blanks from the chapters, solutions from the book."""

import ast
import importlib
import re
import subprocess
import symtable
import sys
from dataclasses import dataclass
from pathlib import Path

import keras
import nbformat
import numpy as np
import pytest
import tensorflow as tf
from IPython.core.inputtransformer2 import TransformerManager

import mnist_course
from mnist_course.exercises import networks

BOOK = Path(__file__).parents[1] / "book"
CHAPTERS = {
    int(path.name[:2]): (path, nbformat.read(path, as_version=4).cells)
    for path in sorted(BOOK.glob("0*.ipynb"))
}


@dataclass(frozen=True)
class Exercise:
    chapter: int
    name: str
    heading: str
    text: str
    blank: str


def tags(cell):
    return cell.metadata.get("tags", [])


def read_exercises():
    for chapter, (_, cells) in CHAPTERS.items():
        for before, cell in zip(cells, cells[1:], strict=False):
            if "exercise" in tags(cell):
                name = re.search(r"^check\.(\w+)\(\1\)$", cell.source, re.M)[1]
                heading = re.search(r"^### (.+)", before.source, re.M)[1]
                yield Exercise(chapter, name, heading, before.source, cell.source)


EXERCISES = {exercise.name: exercise for exercise in read_exercises()}
BUGS = [name for name, exercise in EXERCISES.items() if "*Find the bug" in exercise.text]


def solution_page(chapter):
    return BOOK / "solutions" / f"{CHAPTERS[chapter][0].stem}.md"


def solutions(chapter):
    """The code under each heading of a chapter's solutions."""
    text = solution_page(chapter).read_text(encoding="utf-8")
    return dict(re.findall(r"^## ([^\n]+)\n.*?^```python\n(.*?)^```", text, re.M | re.S))


def solution(name):
    return solutions(EXERCISES[name].chapter)[EXERCISES[name].heading]


def chapter_names(chapter):
    """What an exercise may take from its chapter, after the cell that imports the checks."""
    names = {"np": np}
    if chapter > 1:
        names |= {"tf": tf, "keras": keras, "layers": keras.layers}
        names |= {name: getattr(mnist_course, name) for name in ("train", "evaluate", "predict")}
    (setup,) = (cell for cell in CHAPTERS[chapter][1] if "exercise-setup" in tags(cell))
    exec(setup.source, names)
    return names


def judge(name, source):
    """The verdict on `source`, written by a learner who has solved the exercises before it."""
    exercise = EXERCISES[name]
    names = chapter_names(exercise.chapter)
    for heading, code in solutions(exercise.chapter).items():
        if heading == exercise.heading:
            break
        exec(code, names)
    exec(source, names)
    return getattr(names["check"], name)(names[name])


def edited(name, *changes):
    """The solution with each (old, new) pair replaced, so that it is never written twice."""
    source = solution(name)
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in source, f"{old!r} is no longer in the solution of {name}"
        source = source.replace(old, new)
    return source


def variant(name, *change):
    """Another answer: one string is a whole new body, and more are edits to the solution."""
    if len(change) > 1:
        return edited(name, *change)
    signature = re.search(rf"def {name}\(.*\):", EXERCISES[name].blank)[0]
    return f"{signature}\n    {change[0]}"


def assigned(source):
    """The names that a cell binds at its top level."""
    cell = symtable.symtable(TransformerManager().transform_cell(source), "cell", "exec")
    return {name.get_name() for name in cell.get_symbols() if name.is_local()}


@pytest.mark.parametrize("chapter", range(1, 9))
def test_a_chapter_runs_from_warm_up_to_challenge(chapter):
    own = [exercise for exercise in EXERCISES.values() if exercise.chapter == chapter]
    assert len(own) >= 4
    assert "*Warm-up" in own[0].text and "*Open challenge" in own[-1].text
    assert any(exercise.name in BUGS for exercise in own)
    numbers = [exercise.heading.split(":")[0] for exercise in own]
    assert numbers == [f"Exercise {chapter}.{n + 1}" for n in range(len(own))]
    assert list(solutions(chapter)) == [exercise.heading for exercise in own]
    module = importlib.import_module(f"mnist_course.exercises.chapter{chapter}")
    checks = re.findall(r"@exercise\ndef (\w+)", Path(module.__file__).read_text(encoding="utf-8"))
    assert checks == [exercise.name for exercise in own]


@pytest.mark.parametrize("chapter", range(1, 9))
def test_exercises_find_the_names_they_need_and_overwrite_none(chapter):
    theirs, ours = set(), set()
    for cell in CHAPTERS[chapter][1]:
        if cell.cell_type == "code":
            is_ours = {"exercise", "exercise-setup"} & set(tags(cell))
            (ours if is_ours else theirs).update(assigned(cell.source))
    assert "check" in ours and not ours & theirs
    # The other tests lend an exercise these names, so the chapter must really supply them.
    code = [e.blank for e in EXERCISES.values() if e.chapter == chapter]
    trees = map(ast.parse, [*code, *solutions(chapter).values()])
    used = {node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)}
    assert used & set(chapter_names(chapter)) <= theirs | {"check"}


@pytest.mark.parametrize("name", EXERCISES)
def test_hints_are_nested_and_the_link_finds_the_solution(name):
    exercise = EXERCISES[name]
    marks = re.findall(r"</?details", exercise.text)
    hints = len(marks) // 2
    assert hints >= 2 and marks == ["<details"] * hints + ["</details"] * hints
    anchor = re.sub(r"[^\w\- ]", "", exercise.heading.lower()).replace(" ", "-")
    assert f"(solutions/{solution_page(exercise.chapter).name}#{anchor})" in exercise.text


@pytest.mark.parametrize("name", EXERCISES)
def test_a_blank_is_not_attempted_and_trains_nothing(name, monkeypatch):
    monkeypatch.setattr(networks, "train", lambda *_, **__: pytest.fail("It trained."))
    verdict = judge(name, EXERCISES[name].blank)
    assert repr(verdict) == "Not attempted yet. Remove `raise NotImplementedError` to begin."


@pytest.mark.parametrize("name", EXERCISES)
def test_the_worked_solution_passes(name):
    verdict = judge(name, solution(name))
    print(verdict)  # `pytest -rP` shows how far each challenge clears its goal
    assert verdict.status == "right", verdict


@pytest.mark.parametrize("name", EXERCISES)
def test_useless_answers_get_a_message_and_raise_nothing(name):
    assert "`return` missing" in judge(name, variant(name, "pass")).message
    assert "ZeroDivisionError" in judge(name, variant(name, "return 1 / 0")).message
    for result in ("'seven'", "[]", "np.zeros((2, 2))", "True"):
        assert judge(name, variant(name, f"return {result}")).status == "wrong"


SYMPTOMS = {
    "shuffle_examples": "still have their own label",
    "batch_loss": "would cost 1.46",
    "sigmoid_network": "as large as 255",
    "relu_network": "did not change a single weight",
    "dropout_layer": "share it should drop",
    "measure_accuracy": "Four calls",
    "mean_loss": "your loss is NaN",
    "pick_and_report": "test images had a say",
    "label_images": "blank pages",
}


@pytest.mark.parametrize("name", BUGS)
def test_the_planted_bug_shows_its_symptom(name):
    source = re.sub(r" +raise NotImplementedError.*\n|\ncheck\..*", "", EXERCISES[name].blank)
    verdict = judge(name, source)
    assert verdict.status == "wrong" and SYMPTOMS[name] in verdict.message


def test_an_exception_names_the_learners_line(tmp_path):
    cell = tmp_path / "cell.py"
    cell.write_text("def file_size(shape, bytes_per_value):\n    return shape[5]\n")
    verdict = judge("file_size", compile(cell.read_text(), cell, "exec"))
    assert verdict.message == (
        "Your code stopped at line 2, `return shape[5]`\nIndexError: tuple index out of range"
    )


def test_a_librarys_not_implemented_error_is_an_attempt():
    verdict = judge("file_size", variant("file_size", "raise NotImplementedError('no call')"))
    assert verdict.status == "wrong" and "no call" in verdict.message


def test_a_result_given_for_the_function_is_explained():
    assert "no `()`" in judge("file_size", "file_size = 3936").message


def test_a_learners_text_stays_text():
    page = judge("file_size", variant("file_size", "raise ValueError('`<img>`')"))._repr_html_()
    assert "<code>&lt;img&gt;</code>" in page and "<img" not in page


def test_a_trained_model_is_refused_and_left_alone():
    names = chapter_names(4)
    exec(solution("relu_network"), names)
    model = names["relu_network"]()
    assert names["check"].relu_network(lambda: model).status == "right"
    weights = model.get_weights()[0]
    assert "already trained" in names["check"].relu_network(lambda: model).message
    assert np.array_equal(model.get_weights()[0], weights)


def test_the_first_chapters_checks_do_not_import_tensorflow():
    script = "import sys, mnist_course.exercises.chapter1; sys.exit('tensorflow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
