"""The course's layers in forms that the XLA compiler runs quickly.

XLA fuses a training step into a few kernels, but on a CPU two things spoil that: its random
numbers cost more than a dense layer, and its convolution gradients are many times slower inside
a loop. So dropout draws from an integer hash, and a convolution is one matrix product, with the
feature maps held as channels × height × width × batch so that every copy moves whole rows.
The weights are the model's own and the arithmetic is float32, as in Keras.
"""

import keras
import numpy as np
import tensorflow as tf
from keras import layers
from tensorflow.compiler.tf2xla.python import xla

AS_THEY_ARE = (
    layers.Activation,
    layers.Dense,
    layers.Flatten,
    layers.ReLU,
    layers.Rescaling,
    layers.Reshape,
    layers.ZeroPadding2D,
)
BATCH_LAST = (3, 1, 2, 0)  # swaps batch and channels, so it also undoes itself


def supports(model: keras.Model) -> bool:
    """Whether `forward` computes just what this model does."""
    return type(model) is keras.Sequential and all(map(_supports, model.layers))


def _supports(layer: keras.Layer) -> bool:
    if layer.activity_regularizer or layer.compute_dtype != "float32":
        return False
    if getattr(layer, "data_format", "channels_last") != "channels_last":
        return False
    match type(layer):
        case layers.Conv2D:
            # Copying out wide windows costs more than TensorFlow's own convolution saves.
            narrow = np.prod(layer.kernel.shape[:3]) <= 512
            return narrow and layer.groups == 1 and layer.dilation_rate == (1, 1)
        case layers.BatchNormalization:
            usual = layer.axis == -1 and layer.center and layer.scale and not layer.renorm
            return usual and layer.trainable
        case layers.Dropout:
            return layer.noise_shape is None and layer.rate < 1
    return type(layer) in AS_THEY_ARE


def forward(model: keras.Sequential, x: tf.Tensor) -> tf.Tensor:
    """The logits of a batch in training mode."""
    batch_last = False
    for layer in model.layers:
        kind = type(layer)
        wanted = kind is layers.Conv2D or (
            batch_last and kind in (layers.BatchNormalization, layers.ReLU, layers.Dropout)
        )
        if wanted != batch_last:
            x, batch_last = tf.transpose(x, BATCH_LAST), wanted
        if kind is layers.Conv2D:
            x = _convolve(layer, x)
        elif kind is layers.Dropout:
            x = _drop(layer, x)
        elif kind is layers.BatchNormalization:
            x = _normalise(layer, x) if batch_last else layer(x, training=True)
        else:
            x = layer.call(x)
    return x


def _convolve(layer: layers.Conv2D, x: tf.Tensor) -> tf.Tensor:
    # Without the barrier, XLA recomputes the layers before for every window that reads them.
    x = tf.grad_pass_through(lambda maps: xla.optimization_barrier(maps)[0])(x)
    if layer.padding == "same":
        sides = zip(x.shape[1:3], layer.kernel_size, layer.strides, strict=True)
        extra = [max((size - 1) // stride * stride + k - size, 0) for size, k, stride in sides]
        x = tf.pad(x, [(0, 0), *((n // 2, n - n // 2) for n in extra), (0, 0)])
    *maps, batch = x.shape
    places = np.arange(np.prod(maps), dtype=np.int32).reshape(maps)
    windows = np.lib.stride_tricks.sliding_window_view(places, layer.kernel_size, axis=(1, 2))
    windows = windows[:, :: layer.strides[0], :: layer.strides[1]].transpose(3, 4, 0, 1, 2)
    kernel = tf.reshape(layer.kernel, (-1, layer.filters))
    columns = tf.gather(tf.reshape(x, (-1, batch)), windows.ravel())
    y = tf.transpose(kernel) @ tf.reshape(columns, (kernel.shape[0], -1))
    if layer.use_bias:
        y += layer.bias[:, None]
    y = tf.reshape(y, (layer.filters, *windows.shape[3:], batch))
    return tf.transpose(layer.activation(tf.transpose(y, BATCH_LAST)), BATCH_LAST)


def _normalise(layer: layers.BatchNormalization, x: tf.Tensor) -> tf.Tensor:
    rows = tf.reshape(x, (x.shape[0], -1))
    mean = tf.reduce_mean(rows, 1)
    variance = tf.maximum(tf.reduce_mean(rows * rows, 1) - mean * mean, 0)
    for average, value in ((layer.moving_mean, mean), (layer.moving_variance, variance)):
        average.assign(average * layer.momentum + value * (1 - layer.momentum))
    scale = layer.gamma * tf.math.rsqrt(variance + layer.epsilon)
    return tf.reshape(rows * scale[:, None] + (layer.beta - mean * scale)[:, None], x.shape)


def _drop(layer: layers.Dropout, x: tf.Tensor) -> tf.Tensor:
    if layer.rate == 0:
        return x
    seed = tf.cast(layer.seed_generator.next(), tf.uint32)
    places = tf.reshape(tf.cast(tf.range(tf.size(x)), tf.uint32), x.shape)
    draws = _scramble(_scramble(places + seed[0]) + _scramble(_scramble(seed[1]) + seed[0]))
    keep = draws >= tf.constant(int(layer.rate * 2**32), tf.uint32)
    return tf.where(keep, x * (1 / (1 - layer.rate)), 0)


def _scramble(bits: tf.Tensor) -> tf.Tensor:
    """A 32-bit hash of shifts and multiplications, with Chris Wellons's "lowbias32" constants."""
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B), (16, 1)):
        shifted = tf.bitwise.right_shift(bits, tf.constant(shift, tf.uint32))
        bits = tf.bitwise.bitwise_xor(bits, shifted) * tf.constant(factor, tf.uint32)
    return bits
