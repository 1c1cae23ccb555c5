"""Saving a model without putting earlier work at risk."""

from __future__ import annotations  # or inspect.signature would look for keras

import itertools
import os
import re
import tempfile
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import keras


def save(model: keras.Model, path: str | Path, *, replace: bool = False) -> Path:
    """Save `model` as a .keras file, and return the path that now holds it.

    If `path` holds something else already, that stays, and the model goes beside it:
    digits-2.keras, then digits-3.keras. Pass `replace=True` to write over it instead.
    Saving the same model twice leaves one file. Missing folders are made.
    """
    path = Path(path).expanduser()
    if path.suffix != ".keras":
        raise ValueError(f"Cannot save to {path}: give the file a name that ends in .keras.")
    path.parent.mkdir(parents=True, exist_ok=True)
    # A rename within one disk happens whole or not at all, so write nearby and then rename.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".saving-") as folder:
        draft = Path(folder) / path.name
        model.save(draft)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        return draft.replace(path if replace else _claim(path, _contents(draft)))


def _claim(path: Path, contents: bytes | None) -> Path:
    """The first of path, path-2, path-3, ... that is free or holds these contents already."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    for name in itertools.chain([path], numbered):
        try:
            name.touch(exist_ok=False)  # only one of two notebooks saving at once can succeed
            break
        except FileExistsError:
            if _contents(name) == contents:
                break
    return name


def _contents(path: Path) -> bytes | None:
    """A saved model's layers and weights, without the date and memory addresses stored there."""
    try:
        with zipfile.ZipFile(path) as archive:
            layers = re.sub(rb'"shared_object_id": \d+', b"", archive.read("config.json"))
            return layers + archive.read("model.weights.h5")
    except OSError, KeyError, zipfile.BadZipFile:
        return None
