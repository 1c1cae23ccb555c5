"""Running the notebooks' own cells, so that nothing is measured on a copy.

A cell tagged `recipe-NAME` builds and trains a model. It may use what the cells tagged `setup`
above it define, among them `data` and `seed`.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from scipy.special import softmax

import mnist_course

BOOK = Path(__file__).parents[1] / "book"
SEEDS = (1, 2, 3, 4, 5)  # fixed before any was run; the chapters use 0


@dataclass(frozen=True)
class Recipe:
    chapter: str
    setup: list[str]
    source: str


def recipes() -> dict[str, Recipe]:
    """Every recipe in the book, in reading order."""
    found = {}
    for path in sorted(BOOK.glob("0*.ipynb")):
        setup = []
        for cell in nbformat.read(path, as_version=4).cells:
            for tag in cell.metadata.get("tags", []):
                if tag == "setup":
                    setup.append(cell.source)
                elif tag.startswith("recipe-"):
                    found[tag.removeprefix("recipe-")] = Recipe(path.name, [*setup], cell.source)
    return found


def prepare(name: str, seed: int, trainer: Callable[..., Any]) -> Callable[[], None]:
    """Run a recipe's setup. Returns a function that runs its cell with `trainer` as `train`."""
    recipe = recipes()[name]
    namespace: dict[str, Any] = {}
    for source in recipe.setup:
        exec(source, namespace)
    namespace |= {"seed": seed, "train": trainer}
    return lambda: exec(recipe.source, namespace)


def measure(name: str, seed: int) -> dict[str, Any]:
    """Run a recipe as written. If it trains several models, their probabilities are averaged."""
    models, seconds, validated = [], [], []

    def timed_train(model: Any, *arguments: Any, **options: Any) -> Any:
        started = time.perf_counter()
        history = mnist_course.train(model, *arguments, **options)
        seconds.append(time.perf_counter() - started)
        models.append(model)
        validated.append("validation" in history.scores)
        return history

    prepare(name, seed, timed_train)()
    result: dict[str, Any] = {
        "seconds": sum(seconds),
        "parameters": sum(m.count_params() for m in models),
    }
    data = mnist_course.load()
    for key, split in (("validation_misses", data.validation), ("misses", data.test)):
        votes = sum(softmax(mnist_course.predict(model, split.images), axis=1) for model in models)
        result[key] = int(np.sum(np.argmax(votes, axis=1) != split.labels))
    # A recipe that trains on all 60,000 images has seen the validation set.
    return result if all(validated) else result | {"validation_misses": None}
