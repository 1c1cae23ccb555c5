"""Measure every recipe on five seeds, into the file that the scoreboard and chapter 7 read.

Usage: python -m benchmarks.scoreboard [RECIPE ...]

With names, only those recipes are measured again. Do that on the machine that measured the rest.
"""

import json
import sys

from .processes import fresh, machine
from .recipes import BOOK, SEEDS, measure, recipes

BOARD = BOOK / "data" / "scoreboard.json"


def main(names: list[str]) -> None:
    models = json.loads(BOARD.read_text())["models"] if names else {}
    for name in names or recipes():
        recipe = recipes()[name]
        runs = [fresh(measure, name, seed) for seed in SEEDS]
        models[name] = {
            "chapter": recipe.chapter,
            "parameters": runs[0]["parameters"],
            "misses": [run["misses"] for run in runs],
            "validation_misses": [run["validation_misses"] for run in runs],
            "seconds": [round(run["seconds"], 2) for run in runs],
        }
        print(name, models[name], flush=True)
    board = {"machine": machine(), "seeds": SEEDS, "models": models}
    BOARD.write_text(json.dumps(board, indent=1) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:])
