"""Convolution, pooling and normalisation on maps held as channels × height × width × batch.

XLA's own convolution gradients are many times slower inside a loop. Here a convolution is one
matrix product, and with the batch last, every copy that it needs moves whole rows.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np
import tensorflow as tf
from keras import layers

from .compiler import reshaped, stored

SWAP = (3, 1, 2, 0)  # batch and channels, so it also undoes itself


def convolve(layer: layers.Conv2D, x: tf.Tensor) -> tf.Tensor:
    """The layer's kernel times a column for each window, with no bias or activation yet."""
    if layer.padding == "same":
        sides = zip(x.shape[1:3], layer.kernel_size, layer.strides, strict=True)
        extra = [max((size - 1) // stride * stride + k - size, 0) for size, k, stride in sides]
        x = tf.pad(x, [(0, 0), *((n // 2, n - n // 2) for n in extra), (0, 0)])
    windows = _windows(x, layer.kernel_size, layer.strides)
    kernel = tf.reshape(layer.kernel, (-1, layer.filters))
    y = tf.transpose(kernel) @ tf.reshape(_rows(x, windows.ravel()), (kernel.shape[0], -1))
    return tf.reshape(y, (layer.filters, *windows.shape[3:], x.shape[3]))


def can_pool(layer: layers.Layer) -> bool:
    """Whether this is max pooling by small windows that neither overlap nor reach past the edge."""
    return (
        isinstance(layer, layers.MaxPooling2D)
        and layer.padding == "valid"
        and all(np.less_equal(layer.pool_size, layer.strides))
        and np.prod(layer.pool_size) <= 16  # each of a window's taps adds to the compiling
    )


def pool(layer: layers.MaxPooling2D, x: tf.Tensor) -> tf.Tensor:
    """The largest number in each window. Its gradient gathers, as that of `_rows` does."""
    windows = _windows(x, layer.pool_size, layer.strides)
    taps = windows.reshape(np.prod(layer.pool_size), -1)
    # For each place, the window that holds it, and which of that window's taps it is, if any.
    window_at, tap_at = np.full((2, np.prod(x.shape[:3])), [[0], [-1]], np.int32)
    tap_at[taps], window_at[taps] = np.indices(taps.shape)

    @tf.custom_gradient
    def largest(x: tf.Tensor) -> tuple[tf.Tensor, Callable]:
        rows = reshaped(x, (-1, x.shape[3]))
        rivals = [tf.gather(rows, places) for places in taps]
        top = stored(reduce(tf.maximum, rivals))

        def backwards(slopes: tf.Tensor) -> tf.Tensor:
            winner = tf.zeros(top.shape, "int32")
            for tap in reversed(range(len(taps))):  # so that the first of equals wins, as in Keras
                winner = tf.where(rivals[tap] == top, tap, winner)
            won = tf.gather(stored(winner), window_at) == tap_at[:, None]
            slopes = tf.gather(reshaped(slopes, top.shape), window_at)
            return reshaped(tf.where(won, slopes, 0.0), x.shape)

        return reshaped(top, (*windows.shape[2:], x.shape[3])), backwards

    return largest(x)


def flatten(x: tf.Tensor) -> tf.Tensor:
    """Batch × features, as `Flatten` gives. The product that follows takes in the transpose."""
    return tf.transpose(_rows(x, _places(x).transpose(1, 2, 0).ravel()))


def _places(x: tf.Tensor) -> np.ndarray:
    return np.arange(np.prod(x.shape[:3]), dtype=np.int32).reshape(x.shape[:3])


def _windows(x: tf.Tensor, size: tuple[int, int], strides: tuple[int, int]) -> np.ndarray:
    """The places that windows read: window's rows × its columns × channels × height × width."""
    windows = np.lib.stride_tricks.sliding_window_view(_places(x), size, axis=(1, 2))
    return windows[:, :: strides[0], :: strides[1]].transpose(3, 4, 0, 1, 2)


def _rows(x: tf.Tensor, places: np.ndarray) -> tf.Tensor:
    """The batch's numbers at each of these places. Its gradient gathers, as a scatter is slow."""

    @tf.custom_gradient
    def gather(x: tf.Tensor) -> tuple[tf.Tensor, Callable]:
        rows = reshaped(x, (-1, x.shape[3]))

        def backwards(slopes: tf.Tensor) -> tf.Tensor:
            slopes = stored(slopes)
            # A place's slope is the sum of those of its first copy, its second, and so on.
            copies = np.bincount(places, minlength=rows.shape[0])
            order, starts = np.argsort(places, kind="stable"), np.cumsum(copies) - copies
            total = sum(
                tf.gather(slopes, order.take(starts + copy, mode="clip").astype(np.int32))
                * (copy < copies[:, None]).astype(np.float32)
                for copy in range(copies.max())
            )
            return reshaped(total, x.shape)

        return stored(tf.gather(rows, places)), backwards

    return gather(x)


def normalise(layer: layers.BatchNormalization, x: tf.Tensor) -> tf.Tensor:
    """The layer's output in training mode. Its gradient is written out, to take fewer passes."""
    rows = tf.stop_gradient(tf.reshape(x, (x.shape[0], -1)))
    mean, variance = layer.moving_mean.value, layer.moving_variance.value
    if layer.trainable:
        mean = tf.reduce_mean(rows, 1)
        variance = tf.maximum(tf.reduce_mean(rows * rows, 1) - mean * mean, 0)
        for average, value in ((layer.moving_mean, mean), (layer.moving_variance, variance)):
            average.assign(average * layer.momentum + value * (1 - layer.momentum))
    mean, shrink = tf.convert_to_tensor(mean), tf.math.rsqrt(variance + layer.epsilon)
    share = layer.trainable / rows.shape[1]  # each number's part in the mean and the variance

    @tf.custom_gradient
    def apply(x: tf.Tensor, gamma: tf.Tensor, beta: tf.Tensor) -> tuple[tf.Tensor, Callable]:
        scale = gamma * shrink

        def backwards(slopes: tf.Tensor) -> tuple[tf.Tensor, ...]:
            slopes = reshaped(slopes, rows.shape)
            to_beta = tf.reduce_sum(slopes, 1)
            to_gamma = (tf.reduce_sum(slopes * rows, 1) - mean * to_beta) * shrink
            tilt = share * scale * shrink * to_gamma
            lift = tilt * mean - share * scale * to_beta
            to_rows = slopes * scale[:, None] - rows * tilt[:, None] + lift[:, None]
            return tf.reshape(to_rows, x.shape), to_gamma, to_beta

        y = rows * scale[:, None] + (beta - mean * scale)[:, None]
        return tf.reshape(y, x.shape), backwards

    gamma, beta = (tf.convert_to_tensor(weight.value) for weight in (layer.gamma, layer.beta))
    return apply(x, gamma, beta)
