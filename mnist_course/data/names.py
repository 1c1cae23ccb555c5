"""What a file's name says: its format, its data set, its part, and images or labels."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from ..errors import DataError
from .files import File

_PARTS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["val", "valid", "validation"], "validation"),
    **dict.fromkeys(["t10k", "test", "testing"], "test"),
}
_ROLES = {
    **dict.fromkeys(["images", "image", "imgs", "img", "x", "features", "idx3"], "images"),
    **dict.fromkeys(["labels", "label", "y", "target", "targets", "idx1"], "labels"),
}
_FILLER = re.compile(
    r"\d+|idx\d?|ubyte|int|float|bin|[ct]sv|np[yz]|arr|[gx]z|g?zip|raw|data|set|small|copy|archive"
)
_IDX = re.compile(r"idx\d?|ubyte")


@dataclass(frozen=True)
class Entry:
    """A data file. Files with the same `words` and `format` belong to one data set."""

    file: File
    format: str  # "idx", "npy" or "csv"
    words: tuple[str, ...]
    part: str  # "train", "validation" or "test"
    role: str | None  # "images" or "labels"; a table holds both


def words(text: str) -> list[str]:
    """`raw/trainX.npy` gives raw, train, x and npy."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    text = re.sub(r"\b([xy]?)(train|test|val)([xy]?)\b", r"\1 \2 \3", text)
    return re.findall(r"[^\W_]+", text)


def format_of(route: str) -> str | None:
    """The format that a name promises, whatever it says about compression."""
    name = re.sub(r"(\.(gz|xz|zip))+$", "", route.lower().rpartition("/")[2])
    suffix = name.rpartition(".")[2] if "." in name else ""
    if suffix in ("csv", "tsv", "npy"):
        return suffix.replace("tsv", "csv")
    bare = suffix in ("", "bin") and re.search("idx|images|labels", name)
    return "idx" if bare or _IDX.search(suffix) else None


def wanted(route: str) -> bool:
    """Whether a file in a folder or a zip may hold data."""
    return bool(format_of(route)) or route.lower().endswith((".zip", ".npz"))


def describe(file: File, format: str) -> Entry:
    """Where a folder's name and the file's disagree, the file's wins."""
    found = words(file.route)
    part = next((_PARTS[word] for word in reversed(found) if word in _PARTS), "train")
    named = [word for word in found if word in _ROLES]
    named = [word for word in named if not _IDX.match(word)] or named
    role = _ROLES[named[-1]] if named else "images" if "data" in found[-3:] else None
    rest = (w for w in found if w not in _PARTS and w not in _ROLES and not _FILLER.fullmatch(w))
    return Entry(file, format, tuple(dict.fromkeys(rest)), part, role)


def group(entries: list[Entry]) -> dict[str, list[Entry]]:
    """The data sets among some files, by name. Stray files count only if there is nothing else."""
    sets = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.format == "csv"):
        sets["-".join([*entry.words, entry.format])].append(entry)
    whole = {name: files for name, files in sets.items() if _is_whole(files)}
    likeliest = min(sets, key=lambda name: len(sets[name][0].words))
    return whole or {likeliest: sets[likeliest]}


def _is_whole(entries: list[Entry]) -> bool:
    """Whether some files promise both images and labels."""
    if entries[0].format != "csv":
        return {"images", "labels"} <= {entry.role for entry in entries}
    for entry in entries:
        # Tables of class names, answers and the like lie beside the data, and have short lines.
        with suppress(DataError), entry.file.open() as stream:
            if any(len(line) > 1500 for line in stream.read(20_000).splitlines()):
                return True
    return False


def choose(sets: dict[str, list[Entry]], name: str | None, source: str) -> dict[str, list[Entry]]:
    """The data sets that `name` fits: by the whole name, or else by some of its words."""
    if name is None:
        return sets
    fits = [key for key in sets if set(words(name)) <= set(words(key))]
    exact = [key for key in fits if words(name) in (words(key), words(key)[:-1])]
    if not fits:
        raise DataError(f"{source} has no data set called {name!r}. {choices(sets)}")
    return {key: sets[key] for key in exact or fits}


def choices(sets: dict[str, list[Entry]]) -> str:
    options = "".join(f'\n  name="{key}" for {sets[key][0].file.route}' for key in sets)
    return f"Choose one with `load(path, name=...)`:{options}"
