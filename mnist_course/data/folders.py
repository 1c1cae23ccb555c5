"""Step 3 for pictures, where each class has a folder."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import DataError, about
from .arrays import as_array, as_images
from .files import File
from .naming import Entry
from .split import Split

Prepare = Callable[[Path], Any]
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_PREPARE = (
    "Say how to prepare the pictures: `load(path, prepare=read_digits)` for handwriting, or a "
    "function of your own from a picture's path to 28 × 28 pixels."
)


def read_folders(
    entries: list[Entry], notes: list[str], prepare: Prepare | None
) -> dict[str, Split]:
    """The labelled parts of a set of pictures. Adds to `notes` what to print."""
    divided = any(entry.part == "train" for entry in entries)
    labelled = [entry for entry in entries if entry.role and (entry.part or not divided)]
    if len(labelled) < len(entries):
        notes.append(
            f"{len(entries) - len(labelled):,} picture(s) in no class's folder are left out."
        )
    parts: dict[str, list[Entry]] = {}
    for entry in labelled:
        parts.setdefault(entry.part or "train", []).append(entry)

    classes = sorted({str(entry.role) for entry in parts.get("train", labelled)})
    number: Callable[[str], int] = classes.index
    names: Any = classes
    if all(str(entry.role).isdecimal() for entry in labelled):
        number, names = int, None
    elif all(str(entry.role).lower() in _DIGITS for entry in labelled):
        number, names = lambda name: _DIGITS.index(name.lower()), _DIGITS
    elif stray := next((entry for entry in labelled if entry.role not in classes), None):
        raise DataError(
            f"{stray.file.name} is in a class that no training picture has. Give its folder one "
            f"of the names {classes}, or add training pictures for it."
        )
    return {
        part: Split(
            [_prepared(e.file, prepare) if prepare else _as_stored(e.file) for e in files],
            [number(str(entry.role)) for entry in files],
            names=names,
        )
        for part, files in parts.items()
    }


def _as_stored(file: File) -> np.ndarray:
    from PIL import Image, ImageOps  # not at the top: a browser's Python has no Pillow

    formats = ["PNG", "JPEG", "BMP", "GIF", "TIFF", "PPM", "WEBP"]
    with file.blame(), file.raw() as raw:
        try:
            picture: Image.Image = Image.open(raw, formats=formats)
            if picture.size != (28, 28):
                raise DataError(f"is {picture.width} × {picture.height}, not 28 × 28. {_PREPARE}")
            picture = ImageOps.exif_transpose(picture)
        except Image.UnidentifiedImageError, Image.DecompressionBombError, SyntaxError:
            raise DataError(f"is damaged, or is not a 28 × 28 picture. {_PREPARE}") from None
        if (
            picture.has_transparency_data
            and (np.asarray(picture.convert("RGBA"))[..., 3] < 255).any()
        ):
            raise DataError(f"is partly transparent, so its background is unknown. {_PREPARE}")
        if picture.mode[0] in "IF":  # 16 or 32 bits, which `convert` would clip at 255
            pixels = np.asarray(picture)
            return as_images(pixels[None] / (257 if pixels.max() > 255 else 1))[0]
        return np.asarray(picture.convert("L"))


def _prepared(file: File, prepare: Prepare) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(file.name)
        if not path.is_file():  # it is inside a zip
            with file.blame(), file.raw() as raw:
                (path := Path(folder, path.name)).write_bytes(raw.read())
        try:
            result = prepare(path)
        except Exception as error:
            error.add_note(f"This happened while preparing {file.name}.")
            raise
        with about(f"{file.name}, once prepared,"):
            pixels = as_array(result)
            images = as_images(pixels if pixels.shape[1:] == (28, 28) else pixels[None])
            if len(images) != 1:
                raise DataError(f"gives {len(images)} images. Crop it to one, or remove it.")
        return images[0]
