"""Shapes, batch sizes and data that `train` was not tuned to."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mnist_course import data_file, load


@dataclass(frozen=True)
class Case:
    widths: tuple[int, ...]
    batch_size: int
    epochs: int
    images: int = 55_000
    filters: tuple[int, ...] = ()
    pooling: bool = True
    fashion: bool = False

    def run(self, seed: int, trainer: Callable[..., Any]) -> None:
        import keras
        from keras import layers

        data = load(data_file("fashion-sample.npz") if self.fashion else None)
        data = data.with_train(data.train[np.arange(self.images) % len(data.train)])
        keras.utils.set_random_seed(seed)
        stack = [keras.Input((28, 28)), layers.Rescaling(1 / 255), layers.Reshape((28, 28, 1))]
        for filters in self.filters:
            stack.append(layers.Conv2D(filters, 3, activation="relu"))
            if self.pooling:
                stack.append(layers.MaxPooling2D())
        stack += [layers.Flatten(), *(layers.Dense(width, "relu") for width in self.widths)]
        model = keras.Sequential([*stack, layers.Dense(data.classes)])
        options = {"epochs": self.epochs, "batch_size": self.batch_size, "seed": seed}
        trainer(model, data, optimizer=keras.optimizers.Adam(), **options)


CASES = {
    "Fashion-MNIST sample, 400-80, batch 50": Case((400, 80), 50, 30, 5000, fashion=True),
    "1,000 images, 150, batch 20": Case((150,), 20, 20, 1000),
    "600,000 images, 160, batch 200": Case((160,), 200, 2, 600_000),
    "five layers of 48, batch 24": Case((48,) * 5, 24, 2),
    "800-800, batch 500": Case((800, 800), 500, 2),
    "12 filters, pooling, 96, batch 64": Case((96,), 64, 2, filters=(12,)),
    "20 and 40 filters, pooling, 50, batch 80": Case((50,), 80, 1, filters=(20, 40)),
    "10 filters, no pooling, batch 40": Case((), 40, 1, filters=(10,), pooling=False),
    "450-60-200, batch 160": Case((450, 60, 200), 160, 4),
    "256-128, batch 128": Case((256, 128), 128, 5),
    "640, batch 32": Case((640,), 32, 1),
    "16 and 16 filters, pooling, 72, batch 120": Case((72,), 120, 2, filters=(16, 16)),
}
