"""Running a model in testing mode, and scoring what it says."""

import keras
import numpy as np

from ..data import Split
from ..history import Score

CHUNK = 1000  # images in one call, so that memory does not grow with the size of the split


def predict(model: keras.Model, images: np.ndarray) -> np.ndarray:
    """The model's logits (N × classes) for raw images (N × 28 × 28), with dropout off."""
    images = np.asarray(images)
    if images.ndim < 3 or len(images) == 0:
        raise ValueError(
            f"predict needs one or more images, N × 28 × 28, and got the shape {images.shape}. "
            "For a single image, pass image[None]."
        )
    parts = (images[i : i + CHUNK].astype(np.float32) for i in range(0, len(images), CHUNK))
    return np.concatenate([np.asarray(model(part, training=False), np.float32) for part in parts])


def evaluate(model: keras.Model, split: Split) -> Score:
    """The model's mean cross-entropy, misses and accuracy on one split."""
    logits = predict(model, split.images)
    shifted = logits - logits.max(axis=1, keepdims=True)
    losses = np.log(np.exp(shifted).sum(axis=1)) - shifted[np.arange(len(split)), split.labels]
    misses = np.count_nonzero(logits.argmax(axis=1) != split.labels)
    return Score(float(losses.mean()), int(misses), len(split))
