"""How well and how fast generated pictures are read: python benchmarks/pictures.py

Each kind of picture is drawn from validation digits, and read by chapter 8's network.
"""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from scipy import ndimage

from mnist_course.data import load
from mnist_course.errors import DataError
from mnist_course.pictures import read_digits
from mnist_course.pictures.examples import photograph, write

CHAPTER = Path(__file__).parents[1] / "book" / "08-your-own-data.ipynb"
BICUBIC = Image.Resampling.BICUBIC
Rng = np.random.Generator


def tight(ink: np.ndarray, rng: Rng) -> np.ndarray:
    return ink[ndimage.find_objects((ink > 0.5).astype(int))[0]]


def lost_in_frame(ink: np.ndarray, rng: Rng) -> np.ndarray:
    top, left = rng.integers(100, 2500, 2)
    return np.pad(ink, ((top, 3000 - top - len(ink)), (left, 4000 - left - ink.shape[1])))


def broken(ink: np.ndarray, rng: Rng) -> np.ndarray:
    """The pen skips: a gap runs through every digit."""
    return ink * ((np.arange(len(ink)) - rng.integers(50, 100)) % 168 > 9)[:, None]


def grainy(ink: np.ndarray, rng: Rng) -> np.ndarray:
    return ink * np.clip(0.8 + ndimage.gaussian_filter(rng.normal(size=ink.shape), 1) * 0.7, 0, 1)


def specks(picture: Image.Image, rng: Rng) -> Image.Image:
    for _ in range(60):
        place = tuple(rng.random(2) * picture.size)
        ImageDraw.Draw(picture).circle(place, rng.uniform(1, 4), "#333")
    return picture


def from_an_angle(picture: Image.Image, rng: Rng) -> Image.Image:
    """Perspective, and the lens's blur."""
    width, height = picture.size
    skew = (1.06, 0.1 * width / height, -0.03 * width, 0, 1.16, 0, 0, 0.16 / height)
    seen = picture.transform(picture.size, Image.Transform.PERSPECTIVE, skew, BICUBIC)
    return seen.filter(ImageFilter.GaussianBlur(1))


def on_wood(picture: Image.Image, rng: Rng) -> Image.Image:
    page = ImageOps.expand(picture.convert("RGBA"), 200).rotate(rng.uniform(-8, 8), BICUBIC)
    grain = ndimage.gaussian_filter(rng.normal(size=(page.height, page.width)), (2, 30))
    wood = (1 + 0.15 * grain / grain.std())[..., None] * (150, 105, 65)
    return Image.composite(page, Image.fromarray(np.clip(wood, 0, 255).astype(np.uint8)), page)


def transparent(picture: Image.Image, rng: Rng) -> Image.Image:
    """White ink on nothing."""
    clear = Image.new("RGB", picture.size, "white")
    clear.putalpha(picture.convert("L").point(lambda value: 255 * (value < 128)))
    return clear


def deep(dtype: type, scale: float) -> Callable[[Image.Image, Rng], Image.Image]:
    return lambda picture, _: Image.fromarray(
        (np.asarray(picture.convert("L"), float) * scale).astype(dtype)
    )


@dataclass(frozen=True)
class Kind:
    """How to make one kind of picture: rows × columns of digits, the pen, then the camera."""

    shape: tuple[int, int] = (3, 6)
    cell: int = 168
    pen: float | None = 5
    margin: int = 100
    tilt: float = 4
    scene: dict[str, Any] = field(default_factory=dict)
    before: Callable[[np.ndarray, Rng], np.ndarray] = lambda ink, _: ink
    after: Callable[[Image.Image, Rng], Image.Image] = lambda picture, _: picture
    suffix: str = ".jpg"

    def make(self, images: np.ndarray, folder: Path, seed: int) -> Path:
        rng, path = np.random.default_rng(seed), folder / f"{seed}{self.suffix}"
        ink = np.pad(write(images, self.shape[1], cell=self.cell, pen=self.pen), self.margin)
        tilt = rng.uniform(-self.tilt, self.tilt)
        photo = photograph(self.before(ink, rng), tilt=tilt, seed=seed, **self.scene)
        self.after(photo, rng).save(path)
        return path


PENCIL = {"colour": (140, 140, 145)}
KINDS = {
    "ballpoint": Kind(),
    "felt tip": Kind(pen=None),
    "hairline": Kind(pen=1.5),
    "pencil": Kind(scene=PENCIL, before=grainy),
    "yellow pen": Kind(scene={"colour": (240, 220, 60)}),
    "chalk": Kind(pen=9, scene={"colour": (235,) * 3, "paper": (45, 75, 60)}, before=grainy),
    "sticky note": Kind(scene={"paper": (250, 225, 90), "desk": (240, 240, 240)}),
    "deep shadow": Kind(scene={"shadow": 0.55}),
    "grey desk": Kind(scene={"desk": (120, 120, 125), "ruled": 84}),
    "wooden desk": Kind(scene={"ruled": 84}, after=on_wood),
    "ruled, with a margin": Kind(scene={"ruled": 70}, tilt=8),
    "squared": Kind(scene={"ruled": 45, "squared": True}, tilt=8),
    "pencil on squared": Kind(scene=PENCIL | {"ruled": 45, "squared": True}, before=grainy),
    "squared, in perspective": Kind(scene={"ruled": 45, "squared": True}, after=from_an_angle),
    "tilted up to 15°": Kind(tilt=15, margin=160),
    "broken strokes": Kind(before=broken),
    "specks of dirt": Kind(after=specks),
    "small writing": Kind(cell=42, pen=2, margin=40),
    "tiny in 12 megapixels": Kind(cell=56, pen=3, margin=0, tilt=0, before=lost_in_frame),
    "white on transparent": Kind(scene={"shadow": 0}, after=transparent, suffix=".png"),
    "CMYK JPEG": Kind(after=lambda picture, _: picture.convert("CMYK")),
    "16-bit TIFF": Kind(after=deep(np.uint16, 200), suffix=".tif"),
    "float TIFF": Kind(after=deep(np.float32, 1 / 255), suffix=".tif"),
    "one digit": Kind((1, 1), margin=30),
    "one digit, ruled": Kind((1, 1), margin=30, scene={"ruled": 60}),
    "one digit, cropped tight": Kind((1, 1), tilt=0, before=tight),
    "one bold digit, cropped tight": Kind((1, 1), pen=None, tilt=0, before=tight),
}


def chapter_network() -> Callable[[np.ndarray], np.ndarray]:
    """Train the network in chapter 8's tagged cells, and return a function that labels images."""
    names: dict[str, Any] = {}
    for cell in json.loads(CHAPTER.read_text(encoding="utf-8"))["cells"]:
        if "quick-network" in cell["metadata"].get("tags", []):
            exec("".join(cell["source"]), names)
    return lambda images: names["predict"](names["model"], images).argmax(axis=1)


def accuracy(label: Callable[[np.ndarray], np.ndarray], count: int, seed: int) -> None:
    """A picture that gives the wrong number of digits, or an error, counts as wholly misread."""
    validation, totals = load().validation, np.zeros(3, int)
    print("| Generated picture | Digits | Read correctly | The same digits, from MNIST |")
    print("|---|---|---|---|")
    for number, (name, kind) in enumerate(KINDS.items()):
        each, rng = np.prod(kind.shape), np.random.default_rng([seed, number])
        # The reader's thresholds were chosen on the first 2,000 validation digits, and seed 1.
        chosen = validation[2000:][rng.permutation(3000)[: -(-count // each) * each]]
        right = 0
        for start in range(0, len(chosen), each):
            part = chosen[start : start + each]
            with tempfile.TemporaryDirectory() as folder:
                try:
                    path = kind.make(part.images, Path(folder), int(rng.integers(2**31)))
                    found = read_digits(path)
                except DataError:
                    continue
            right += (label(found) == part.labels).sum() if len(found) == each else 0
        row = np.array([len(chosen), right, (label(chosen.images) == chosen.labels).sum()])
        totals += row
        print(f"| {name} | {row[0]} | {row[1] / row[0]:.1%} | {row[2] / row[0]:.1%} |", flush=True)
    print(f"| all | {totals[0]:,} | {totals[1] / totals[0]:.1%} | {totals[2] / totals[0]:.1%} |")


def speed() -> None:
    ink = np.pad(write(load().validation.images[:48], 8, cell=250, pen=5), ((6, 6), (8, 8)))
    photo = photograph(ink, ruled=60, squared=True, desk=(90, 70, 50), tilt=3)
    print("\n| Photo of 48 digits | Median of 3, seconds |\n|---|---|")
    for width, suffix in (
        (1000, "jpg"),
        (4032, "jpg"),
        (4032, "png"),
        (4032, "heic"),
        (12000, "jpg"),
    ):
        with tempfile.TemporaryDirectory() as folder:
            path, seconds = Path(folder) / f"photo.{suffix}", []
            large = photo.resize((width, width * 3 // 4))
            large.save(path, compress_level=1, enc_params={"preset": "ultrafast"})
            for _ in range(3):
                start = time.perf_counter()
                assert len(read_digits(path)) == 48
                seconds.append(time.perf_counter() - start)
        megapixels = large.width * large.height / 1e6
        print(f"| {megapixels:.1f} megapixels, {suffix} | {statistics.median(seconds):.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--digits", type=int, default=90, help="of each kind; 0 for times only")
    parser.add_argument("--seed", type=int, default=2)
    options = parser.parse_args()
    if options.digits:
        accuracy(chapter_network(), options.digits, options.seed)
    speed()
