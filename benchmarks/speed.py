"""Race the course against its peers, side by side, each run in a fresh process.

Results are saved as they come. A later run measures only what is missing, so you can stop at any
time, or add repeats. A change to the machine, `train` or a recipe sets its old results aside.
"""

import argparse
import contextlib
import hashlib
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import timings
from .processes import fresh, machine
from .recipes import SEEDS, recipes
from .tables import LOOPS, Part, report
from .unseen import CASES

ROOT = Path(__file__).parents[1]
SAVED = ROOT / "build" / "speed.jsonl"
MANUAL = ROOT / "docs" / "speed.md"


@dataclass(frozen=True)
class Entry:
    """One side of one case. `version` changes when the case does."""

    part: str
    case: str
    side: str
    measure: Callable[[int], timings.Timing]
    version: str = ""


def entries() -> Iterator[Entry]:
    book = recipes()
    for side in ("ours", "keras.datasets"):
        yield Entry("loading", "import and load", side, partial(timings.loading, side))
    for name in ("convolution-mended", "fast-one-epoch", "fast-one-minute"):
        for side in ("ours", *timings.KERAS_BATCHES):
            measure = partial(timings.predicting, book[name], side)
            yield Entry("predict", name, side, measure, book[name].digest)
    for name, recipe in book.items():
        if not name.startswith("fast-"):
            part = "convolutional" if name.startswith("convolution-") else "dense"
            for side in ("ours", *LOOPS):
                yield Entry(
                    part, name, side, partial(timings.training, recipe, side), recipe.digest
                )
    for name, calls, peer in (
        ("fast-one-epoch", 2, "one cycle"),
        ("fast-two-epochs", 1, None),
        ("fast-one-minute", 1, "keras.io"),
    ):
        measure = partial(timings.training, book[name], "ours", calls=calls)
        yield Entry("races", name, "ours", measure, book[name].digest)
        if peer:
            yield Entry("races", name, peer, partial(timings.published, peer))
    for name, case in CASES.items():
        for side in ("ours", *LOOPS):
            yield Entry("unseen", name, side, partial(timings.training, case, side), repr(case))


class Saved:
    """The results from this machine and this `train`, one line of JSON for each."""

    def __init__(self, path: Path) -> None:
        code = sorted((ROOT / "mnist_course" / "training").glob("*.py"))
        self.path, self.machine = path, machine()
        self.stamp = hashlib.sha256(b"".join(map(Path.read_bytes, code))).hexdigest()[:16]
        lines = path.read_text().splitlines() if path.exists() else []
        self.results = {tuple(key): timing for key, timing in map(json.loads, lines)}

    def key(self, entry: Entry, seed: int) -> tuple[object, ...]:
        # The peers' results go with ours: they score with the same code, and must run beside it.
        return self.machine, self.stamp, entry.part, entry.case, entry.side, entry.version, seed

    def measure(self, entry: Entry, seed: int) -> None:
        if (key := self.key(entry, seed)) in self.results:
            return
        self.results[key] = timing = fresh(entry.measure, seed)
        self.path.parent.mkdir(exist_ok=True)
        with self.path.open("a") as file:
            print(json.dumps([key, timing]), file=file)
        seconds = ", ".join(f"{s:.2f} s" for s in timing.get("seconds", [])[-2:])
        print(f"{entry.part}: {entry.case}, {entry.side}, seed {seed}: {seconds}", flush=True)

    def runs(self, entry: Entry) -> dict[int, timings.Timing]:
        keys = {seed: self.key(entry, seed) for seed in SEEDS}
        return {seed: self.results[key] for seed, key in keys.items() if key in self.results}


def main() -> None:
    every = list(entries())
    names = dict.fromkeys(name for entry in every for name in (entry.part, entry.case))
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"parts or cases, of: {'; '.join(names)}")
    parser.add_argument("--repeats", type=int, default=len(SEEDS), choices=range(len(SEEDS) + 1))
    parser.add_argument("--skip", nargs="+", default=[], help="parts, cases or peers to leave out")
    parser.add_argument("--write", action="store_true", help="put the tables in docs/speed.md")
    arguments = parser.parse_args()
    if unknown := {*arguments.names, *arguments.skip} - {*names, *(e.side for e in every)}:
        parser.error(f"no such part, case or peer: {', '.join(unknown)}")

    saved = Saved(SAVED)
    ceiling = Entry("limit", "a large product", "machine", timings.best_rate)
    saved.measure(ceiling, SEEDS[0])
    with contextlib.suppress(KeyboardInterrupt):
        for seed in SEEDS[: arguments.repeats]:
            saved.measure(ceiling, seed)  # afresh for each seed: one try may meet a busy moment
            for entry in every:
                wanted = not arguments.names or {entry.part, entry.case} & {*arguments.names}
                if wanted and not {entry.part, entry.case, entry.side} & {*arguments.skip}:
                    saved.measure(entry, seed)

    parts: dict[str, Part] = {}
    for entry in every:
        parts.setdefault(entry.part, {}).setdefault(entry.case, {})[entry.side] = saved.runs(entry)
    rate = max(run["rate"][0] for run in saved.runs(ceiling).values())
    text = f"{saved.machine}.\nThe best large product ran at {rate / 1e9:.0f} GFLOP/s.\n\n"
    text += report(parts, rate)
    print(f"\n{text}")
    if arguments.write:
        manual = MANUAL.read_text(encoding="utf-8")
        manual = re.sub(r"(?<=## Results\n\n).*", lambda _: text, manual, flags=re.S)
        MANUAL.write_text(manual, encoding="utf-8")


if __name__ == "__main__":
    main()
