"""Shapes, batch sizes and data that `train` was not tuned to."""

from dataclasses import dataclass, replace

import keras
import numpy as np
from keras import layers

from mnist_course import load, train

from .loops import PEERS, Job
from .recipes import BOOK


@dataclass(frozen=True)
class Case:
    widths: tuple[int, ...]
    batch_size: int
    epochs: int
    images: int = 55_000
    filters: int = 0
    fashion: bool = False


CASES = {
    "Fashion-MNIST sample, 400-80, batch 50": Case((400, 80), 50, 30, 5000, fashion=True),
    "1,000 images, 150, batch 20": Case((150,), 20, 20, 1000),
    "600,000 images, 160, batch 200": Case((160,), 200, 2, 600_000),
    "five layers of 48, batch 24": Case((48,) * 5, 24, 2),
    "800-800, batch 500": Case((800, 800), 500, 2),
    "12 filters, pooling, 96, batch 64": Case((96,), 64, 2, filters=12),
}


def time_case(name: str, side: str) -> float:
    case = CASES[name]
    data = load(BOOK / "data" / "fashion-sample.npz" if case.fashion else None)
    data = replace(data, train=data.train[np.arange(case.images) % len(data.train)])
    keras.utils.set_random_seed(0)
    stack = [keras.Input((28, 28)), layers.Rescaling(1 / 255), layers.Reshape((28, 28, 1))]
    if case.filters:
        stack += [layers.Conv2D(case.filters, 3, activation="relu"), layers.MaxPooling2D()]
    stack += [layers.Flatten(), *(layers.Dense(width, "relu") for width in case.widths)]
    model = keras.Sequential([*stack, layers.Dense(data.classes)])
    options = {"optimizer": keras.optimizers.Adam(), "epochs": case.epochs}
    if side == "ours":
        return train(model, data, batch_size=case.batch_size, **options).seconds
    return PEERS[side](Job(model, data, batch_size=case.batch_size, **options))
