"""From files to arrays. Nothing here imports TensorFlow or Matplotlib."""

import gzip
from pathlib import Path

import numpy as np

from .dataset import Dataset, Split

MNIST_FOLDER = Path(__file__).parent / "mnist"


def read_idx(path: str | Path) -> np.ndarray:
    raw = gzip.decompress(Path(path).read_bytes())
    shape = np.frombuffer(raw, ">u4", raw[3], 4)
    return np.frombuffer(raw, np.uint8, offset=4 + 4 * raw[3]).reshape(shape).copy()


def load(path: None = None, *, validation: bool = True) -> Dataset:
    whole, test = (
        Split(
            read_idx(MNIST_FOLDER / f"{part}-images-idx3-ubyte.gz"),
            read_idx(MNIST_FOLDER / f"{part}-labels-idx1-ubyte.gz").astype(np.int64),
        )
        for part in ("train", "t10k")
    )
    held = 5000 if validation else 0
    return Dataset(whole[held:], whole[:held], test, packaged=True)
