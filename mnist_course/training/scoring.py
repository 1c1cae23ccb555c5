"""Running a model in testing mode, and scoring what it says. Plots and figures come here too."""

from __future__ import annotations  # or inspect.signature would look for keras

from collections.abc import Iterator
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..data import Split
from ..history import Score
from ..maths import log_softmax

if TYPE_CHECKING:
    import keras

TINY = 1e-30  # stands in for a probability of 0, whose log is not finite


def predict(model: keras.Model, images: ArrayLike) -> np.ndarray:
    """The model's logits (N × classes) for raw images (N × 28 × 28), with dropout off.

    If the model ends in a softmax, you get the logs of its probabilities, which are logits too.
    """
    from .acceleration import outputs_of

    images = np.asarray(images)
    images = images.reshape(len(images), *input_shape(model, images))
    outputs = outputs_of(model, images)
    return np.log(np.maximum(outputs, TINY)) if is_softmax(model, images, outputs) else outputs


def evaluate(model: keras.Model, split: Split) -> Score:
    """The model's mean cross-entropy, misses and accuracy on one split."""
    if not isinstance(split, Split):
        raise TypeError(
            f"evaluate needs one split, such as data.validation, not a {type(split).__name__}."
        )
    logits = predict(model, split.images)
    check_classes(logits, split.labels)
    losses = -log_softmax(logits)[np.arange(len(split)), split.labels]
    misses = np.count_nonzero(logits.argmax(axis=1) != split.labels)
    return Score(float(losses.mean()), int(misses), len(split))


def as_input(model: keras.Model, images: ArrayLike) -> np.ndarray:
    """Images as float32, in the shape that the model takes."""
    images = np.asarray(images, np.float32)
    return images.reshape(len(images), *input_shape(model, images))


def input_shape(model: keras.Model, images: np.ndarray) -> tuple[int, ...]:
    """The shape in which the model takes each of these images. Refuses those it would misread."""
    if not hasattr(model, "layers"):
        raise TypeError(f"The first argument must be a Keras model, not a {type(model).__name__}.")
    if images.dtype.kind not in "buif":
        raise TypeError("The images must be an array of numbers, such as data.test.images.")
    given = images.shape[1:]
    wanted: tuple[Any, ...] = tuple(getattr(model, "input_shape", (None, *given))[1:])
    if None in wanted:  # any height and width will do
        wanted = (*given, 1)[: len(wanted)]
    if images.size == 0 or images.ndim < 2 or images.shape[1:] == (28,) != wanted:
        raise ValueError(
            f"The model needs one or more images, N × 28 × 28, and got the shape {images.shape}. "
            "For a single image, pass image[None]."
        )
    if prod(given) != prod(wanted):
        raise ValueError(
            f"The model takes images of the shape {wanted}, but these have the shape {given}. "
            "For the course's images, start it with keras.Input(shape=(28, 28))."
        )
    if _scaled_already(images) and _scales(model, wanted):
        raise ValueError(
            f"These pixels run from {images.min():.3g} to {images.max():.3g}, but the model scales "
            "them itself, so it would see a blank. Give it raw pixels, from 0 to 255."
        )
    return wanted


def is_softmax(model: keras.Model, images: np.ndarray, outputs: np.ndarray) -> bool:
    """Whether these outputs for these images are probabilities, and not just by chance."""
    import tensorflow as tf

    if outputs.ndim != 2 or outputs.min() < 0 or not np.allclose(outputs.sum(1), 1, atol=0.01):
        return False
    # Ten biases that start at 0.1 add up to 1 as well. But then the sum moves when they do.
    with tf.GradientTape() as tape:
        total = tf.reduce_sum(model(tf.cast(images[:1], "float32"), training=False))
    slopes = tape.gradient(total, model.trainable_variables[-1:])
    return all(slope is None or np.abs(slope).max() < 0.1 for slope in slopes)


def check_classes(logits: np.ndarray, labels: np.ndarray) -> None:
    """Refuse a model that lacks an output for some label."""
    if logits.ndim != 2 or labels.max() >= logits.shape[1]:
        raise ValueError(
            f"The labels run from {labels.min()} to {labels.max()}, but the model's output for one "
            f"image has the shape {logits.shape[1:]}. It needs one logit for each class: flatten "
            "the image, and end with Dense(data.classes)."
        )


def _scaled_already(images: np.ndarray) -> bool:
    """Whether the pixels run from 0 to 1, or lie within a few standard deviations of 0."""
    if images[0].max() >= 5:
        return False
    brightest = images.max()
    return bool(0 < brightest <= 1 or (brightest < 5 and images.min() < 0))


def _scales(model: keras.Model, shape: tuple[int, ...]) -> bool:
    """Whether what comes before the model's first weights shrinks raw pixels to about 1."""
    pixels = np.linspace(0, 255, prod(shape), dtype=np.float32).reshape(1, *shape)
    for part in _parts(model):
        learns = getattr(part, "weights", None) and type(part).__name__ != "Normalization"
        if learns or np.ptp(pixels) < 8:
            break
        try:
            pixels = np.asarray(part(pixels))
        except TypeError, ValueError:  # it needs a second input, as `x / 255` does
            return "Divide" in type(part).__name__
    return bool(0 < np.ptp(pixels) < 8)


def _parts(model: keras.Model) -> Iterator[keras.Operation]:
    for part in getattr(model, "operations", model.layers):
        if hasattr(part, "layers"):
            yield from _parts(part)
        elif type(part).__name__ != "InputLayer":
            yield part
