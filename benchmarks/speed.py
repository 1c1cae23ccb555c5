"""Race the course against its peers, side by side, each run in a fresh process.

Usage: python -m benchmarks.speed [--repeats N] [recipes] [races] [loading] [unseen]

A ratio is the peer's time over ours, so above 1 we are faster. Brackets give the range over runs.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean, mean, median, stdev
from typing import Any

import numpy as np

import mnist_course

from .processes import fresh, machine
from .recipes import SEEDS, measure, prepare, recipes

LOOPS = ("fit", "tuned fit", "session")


def ratio(theirs: Sequence[float], ours: Sequence[float]) -> str:
    ratios = [a / b for a, b in zip(theirs, ours, strict=True)]
    return f"{median(ratios):.2f}× ({min(ratios):.2f}–{max(ratios):.2f})"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def measure_peer(name: str, seed: int, peer: str) -> dict[str, float]:
    """Run a recipe's cell with another training loop in place of `train`."""
    from .loops import PEERS, Job

    result = {}

    def trainer(model: Any, data: Any, **options: Any) -> None:
        result["seconds"] = PEERS[peer](Job(model, data, **options))
        result["misses"] = mnist_course.evaluate(model, data.test).misses

    prepare(name, seed, trainer)()
    return result


def race_recipes(repeats: int) -> None:
    heading("Recipe", "Ours, s", *LOOPS, "Test misses: ours, then each peer")
    leads = []
    for name, recipe in recipes().items():
        if recipe.chapter >= "07":
            continue
        runs: dict[str, list[dict[str, float]]] = {side: [] for side in ("ours", *LOOPS)}
        for seed in SEEDS[:repeats]:
            runs["ours"].append(fresh(measure, name, seed))
            for peer in LOOPS:
                runs[peer].append(fresh(measure_peer, name, seed, peer))
        ours, *peers = ([run["seconds"] for run in side] for side in runs.values())
        misses = ", ".join(f"{mean(run['misses'] for run in side):.0f}" for side in runs.values())
        row(name, f"{median(ours):.2f}", *(ratio(peer, ours) for peer in peers), misses)
        if recipe.chapter < "06":
            leads.append(np.min(peers, axis=0) / ours)
    means = [geometric_mean(repeat) for repeat in zip(*leads, strict=True)]
    print("\nDense recipes against the fastest peer, geometric mean:", ratio(means, [1] * repeats))


def race_convnets(_: int) -> None:
    """Always five seeds, because these rows are about accuracy as well as time."""
    from . import convnets

    names = ("fast-one-epoch", "fast-two-epochs", "fast-one-minute")
    ours: dict[str, list[tuple[float, float]]] = {name: [] for name in names}
    cycles, traces = [], []
    for seed in SEEDS:
        cycles.append(fresh(convnets.one_cycle, seed)[-1])
        traces.append(fresh(convnets.keras_io, seed))
        for name in names:
            result = fresh(measure, name, seed)
            ours[name].append((result["seconds"], result["misses"]))

    def summary(runs: Sequence[tuple[float, float]]) -> str:
        seconds, misses = zip(*runs, strict=True)
        return f"{mean(misses):.1f} ± {stdev(misses):.1f} misses in {median(seconds):.2f} s"

    epochs = list(zip(*traces, strict=True))
    reached = next((i for i, runs in enumerate(epochs) if mean(m for _, m in runs) <= 80), 14)
    heading("Race", "Ours", "Peer", "Ratio")
    rivals = {
        "99.0%, one cycle": cycles,
        f"99.2%, keras.io at epoch {reached + 1}": epochs[reached],
        "Fewest misses, keras.io's 15 epochs": epochs[-1],
    }
    for (race, theirs), mine in zip(rivals.items(), ours.values(), strict=True):
        lead = ratio([seconds for seconds, _ in theirs], [seconds for seconds, _ in mine])
        row(race, summary(mine), summary(theirs), lead)


def race_loading(repeats: int) -> None:
    """Whole processes, from start to arrays. Keras reads a local copy of its usual file."""
    data = mnist_course.load(validation=False)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "mnist.npz"
        arrays = {"x_train": data.train.images, "y_train": data.train.labels.astype(np.uint8)}
        arrays |= {"x_test": data.test.images, "y_test": data.test.labels.astype(np.uint8)}
        np.savez_compressed(path, allow_pickle=False, **arrays)
        # Our copy has another checksum, which would start a download, so that check is skipped.
        theirs = (
            "import keras; from keras.src.datasets import mnist; "
            f"mnist.get_file = lambda *a, **k: {str(path)!r}; keras.datasets.mnist.load_data()"
        )
        times: dict[str, list[float]] = {"import mnist_course; mnist_course.load()": [], theirs: []}
        for _ in range(repeats):
            for program, seconds in times.items():
                started = time.perf_counter()
                subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)
                seconds.append(time.perf_counter() - started)
    ours, peer = times.values()
    heading("Loading", "Ours, s", "keras.datasets")
    row("import and load", f"{median(ours):.2f}", ratio(peer, ours))


def race_unseen(_: int) -> None:
    from .unseen import CASES, time_case

    heading("Not tuned to (one run)", "Ours, s", *LOOPS)
    for case in CASES:
        ours, *peers = (fresh(time_case, case, side) for side in ("ours", *LOOPS))
        row(case, f"{ours:.2f}", *(f"{peer / ours:.2f}×" for peer in peers))


def main() -> None:
    parts = {
        "recipes": race_recipes,
        "races": race_convnets,
        "loading": race_loading,
        "unseen": race_unseen,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, choices=range(1, len(SEEDS) + 1))
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(unknown)}")
    print(machine())
    for part in arguments.parts or parts:
        parts[part](arguments.repeats)


if __name__ == "__main__":
    main()
