"""Measure the recipes on five seeds, into the file that the scoreboard and chapter 7 read.

With no arguments, every recipe is measured. The file holds one machine's results, so another
machine starts it afresh. If that fresh start is stopped, `--changed` measures the rest.
"""

import argparse
import json
from typing import Any

import numpy as np

import mnist_course
from mnist_course.maths import softmax

from .cells import BOOK
from .processes import fresh, machine
from .recipes import SEEDS, Recipe, recipes

BOARD = BOOK / "data" / "scoreboard.json"


def measure(recipe: Recipe, seed: int) -> dict[str, Any]:
    """Run a recipe as written. If it trains several models, their probabilities are averaged."""
    models, histories = [], []

    def trainer(model: Any, *arguments: Any, **options: Any) -> mnist_course.History:
        models.append(model)
        histories.append(mnist_course.train(model, *arguments, **options))
        return histories[-1]

    def misses(split: mnist_course.Split) -> int:
        votes = sum(softmax(mnist_course.predict(model, split.images)) for model in models)
        return int(np.sum(np.argmax(votes, axis=1) != split.labels))

    recipe.run(seed, trainer)
    data = mnist_course.load()
    # A recipe that trains on all 60,000 images has seen the validation set.
    validated = all("validation" in history.scores for history in histories)
    return {
        "parameters": sum(model.count_params() for model in models),
        "misses": misses(data.test),
        "validation_misses": misses(data.validation) if validated else None,
        "seconds": round(sum(history.seconds for history in histories), 2),
    }


def changed() -> list[str]:
    """The recipes whose code is not what the scoreboard measured."""
    models = json.loads(BOARD.read_text())["models"]
    return [n for n, r in recipes().items() if models.get(n, {}).get("digest") != r.digest]


def main() -> None:
    book = recipes()
    parser = argparse.ArgumentParser("python -m benchmarks.scoreboard", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="RECIPE", help=", ".join(book))
    parser.add_argument("--changed", action="store_true", help="those whose code has changed")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(book):
        parser.error(f"no such recipe: {', '.join(unknown)}")
    saved, board = json.loads(BOARD.read_text()), {"machine": machine(), "seeds": SEEDS}
    same_machine = saved["machine"] == board["machine"]
    if arguments.names and not same_machine:
        parser.error(f"the rest were measured on {saved['machine']}. Here, measure them all.")
    models = saved["models"] if same_machine else {}
    for name in arguments.names or (changed() if arguments.changed and same_machine else book):
        runs = [fresh(measure, book[name], seed) for seed in SEEDS]
        models[name] = {"chapter": book[name].chapter, "digest": book[name].digest}
        models[name] |= {key: [run[key] for run in runs] for key in runs[0]}
        models[name]["parameters"] = runs[0]["parameters"]
        print(name, models[name], flush=True)
        current = {name: models[name] for name in book if name in models}
        BOARD.write_text(json.dumps(board | {"models": current}, indent=1) + "\n")


if __name__ == "__main__":
    main()
