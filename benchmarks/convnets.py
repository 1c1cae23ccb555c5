"""Two published convnets, rebuilt from their settings, to race chapter 7's recipes against."""

import time
from typing import Any

import keras
import numpy as np
from keras import layers

from mnist_course import load, predict

Trace = list[tuple[float, int]]  # seconds of training so far, and test misses, after each epoch


def _trace(model: keras.Model, optimizer: keras.Optimizer, images: int, **options: Any) -> Trace:
    """Fit a model, with the clock stopped while the test set is scored."""
    data = load(validation=False)
    x, test = (s.images[..., None].astype(np.float32) / 255 for s in (data.train, data.test))
    trace: Trace = []
    started = time.perf_counter()

    def score(*_: Any) -> None:
        nonlocal started
        stopped = time.perf_counter()
        misses = int(np.sum(predict(model, test).argmax(axis=1) != data.test.labels))
        trace.append((stopped - started, misses))
        started += time.perf_counter() - stopped

    model.compile(optimizer, keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    callbacks = [keras.callbacks.LambdaCallback(on_epoch_end=score)]
    model.fit(x[:images], data.train.labels[:images], callbacks=callbacks, verbose=0, **options)
    return trace


def _convnet(first: tuple[int, int], second: tuple[int, int], top: keras.Layer) -> keras.Model:
    stack = [keras.Input((28, 28, 1))]
    for filters, size in (first, second):
        stack += [layers.Conv2D(filters, size, activation="relu"), layers.MaxPooling2D()]
    return keras.Sequential([*stack, layers.Flatten(), top, layers.Dense(10)])


def keras_io(seed: int) -> Trace:
    """keras.io's "Simple MNIST convnet", spared its progress bar and its validation passes."""
    keras.utils.set_random_seed(seed)
    model = _convnet((32, 3), (64, 3), layers.Dropout(0.5))
    return _trace(model, keras.optimizers.Adam(), 54_000, epochs=15, batch_size=128)


def one_cycle(seed: int) -> Trace:
    """tuomaso/train_mnist_fast: one epoch, with the rate rising to 0.01 and falling again."""
    keras.utils.set_random_seed(seed)
    model = _convnet((24, 5), (32, 3), layers.Dense(256, "relu"))
    steps = -(-60_000 // 256)
    climb = int(0.3 * steps)
    rate = keras.optimizers.schedules.CosineDecay(
        0.01 / 25, steps - climb, warmup_target=0.01, warmup_steps=climb
    )
    return _trace(model, keras.optimizers.Adam(rate, 0.7, 0.9), 60_000, batch_size=256)
