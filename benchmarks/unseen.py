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
    "Fashion-MNIST sample, 512-64, batch 64": Case((512, 64), 64, 40, 5000, fashion=True),
    "1,000 images, 100, batch 32": Case((100,), 32, 20, 1000),
    "600,000 images, 200, batch 256": Case((200,), 256, 2, 600_000),
    "six layers of 64, batch 16": Case((64,) * 6, 16, 2),
    "1024-1024, batch 1,000": Case((1024, 1024), 1000, 3),
    "8 filters, pooling, 64, batch 32": Case((64,), 32, 2, filters=8),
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
