"""The course's layers in forms that the XLA compiler runs quickly.

XLA fuses a training step into a few kernels, but on a CPU two things spoil that: its random
numbers cost more than a dense layer, and its gradients of convolution and pooling are many times
slower. So dropout draws from an integer hash, and feature maps go to `batch_last.py`.
The weights are the model's own and the arithmetic is float32, as in Keras.
"""

from collections.abc import Callable, Hashable
from inspect import isfunction
from math import prod

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from .batch_last import SWAP, can_pool, convolve, flatten, normalise, pool
from .compiler import slopes_stored, stored

AS_THEY_ARE = (
    layers.Activation,
    layers.AveragePooling2D,
    layers.Dense,
    layers.Flatten,
    layers.GlobalAveragePooling2D,
    layers.LeakyReLU,
    layers.MaxPooling2D,
    layers.ReLU,
    layers.Rescaling,
    layers.Reshape,
    layers.Softmax,
    layers.ZeroPadding2D,
)
BATCH_LAST = (layers.Conv2D, layers.MaxPooling2D)  # under XLA
EITHER_WAY = (layers.BatchNormalization, layers.Dropout, layers.Flatten, layers.ReLU)
POOLING = (layers.AveragePooling2D, layers.MaxPooling2D)
MOST_COPIED = 6_000_000  # numbers in a convolution's windows or output; more spill from the cache


def describe(model: keras.Model) -> Hashable | None:
    """All that shapes the graph of `forward`, or None if that might differ from the model's own."""
    if type(model) is not keras.Sequential or not all(map(_supports, model.layers)):
        return None
    places = {id(variable): place for place, variable in enumerate(model.variables)}
    return tuple(_describe(layer, places) for layer in model.layers)


def _describe(layer: keras.Layer, places: dict[int, int]) -> tuple[object, ...]:
    config = {k: v for k, v in layer.get_config().items() if not k.endswith("initializer")}
    config |= {"name": None, "seed": None, "dtype": None, "rate": config.get("rate") == 0}
    variables = [(places[id(v)], tuple(v.shape), v.trainable) for v in layer.variables]
    return type(layer), getattr(layer, "activation", None), repr((config, variables))


def _supports(layer: keras.Layer) -> bool:
    activation = getattr(layer, "activation", keras.activations.linear)
    code = [activation, *(part for w in layer.weights for part in (w.regularizer, w.constraint))]
    if (
        not isfunction(activation)
        or not all(c is None or c.__module__.startswith(("keras.", "tensorflow.")) for c in code)
        or layer.activity_regularizer
        or layer.dtype_policy.name != "float32"
        or getattr(layer, "lora_enabled", False)
        or getattr(layer, "data_format", "channels_last") != "channels_last"
    ):
        return False
    match type(layer):
        case layers.Conv2D:
            return layer.groups == 1 and layer.dilation_rate == (1, 1)
        case layers.BatchNormalization:
            return layer.axis == -1 and layer.center and layer.scale and not layer.renorm
        case layers.Dropout:
            return layer.noise_shape is None and layer.rate < 1
        case layers.Rescaling:
            return np.isscalar(layer.scale) and np.isscalar(layer.offset)
    return type(layer) in AS_THEY_ARE


def suits_xla(model: keras.Sequential, shape: tuple[int, ...]) -> bool:
    """Whether XLA would outrun TensorFlow's own kernels on a batch of this shape."""
    # A plain graph normalises so slowly that larger copies pay.
    normalises = any(isinstance(layer, layers.BatchNormalization) for layer in model.layers)
    most = MOST_COPIED * (4 if normalises else 1)
    for layer in model.layers:
        shape = layer.compute_output_shape(shape)
        if isinstance(layer, layers.Conv2D):
            widest = max(prod(layer.kernel.shape[:3]), layer.filters)
            if widest * prod(shape[:3]) > most:
                return False
        elif isinstance(layer, POOLING) and not can_pool(layer):
            return False
    return True


def forward(model: keras.Sequential, x: tf.Tensor, dropout: tf.Tensor, xla: bool) -> tf.Tensor:
    """The outputs for a batch in training mode. `dropout` holds a rate for each layer."""
    batch_last, hashed = False, suits_xla(model, tuple(x.shape))
    stack: list[keras.Layer] = [*model.layers, None]
    for place, layer in enumerate(model.layers):
        kind = type(layer)
        wanted = (xla and kind in BATCH_LAST) or (batch_last and kind in EITHER_WAY)
        if wanted != batch_last:
            x, batch_last = tf.transpose(x, SWAP), wanted
        if kind is layers.Conv2D:
            x = convolve(layer, x) if xla else layer.convolution_op(x, layer.kernel)
            if not _pools_first(layer, stack[place + 1]):
                x = _activate(layer, x, batch_last)
        elif kind is layers.MaxPooling2D:
            x = pool(layer, x) if xla else layer.call(x)
            if _pools_first(stack[place - 1], layer):
                x = _activate(stack[place - 1], x, batch_last)
        elif kind is layers.Flatten and batch_last:
            x, batch_last = flatten(x), False
        elif kind is layers.Dense and xla and _is_narrow(layer, x):
            x = _narrow_product(x, tf.convert_to_tensor(layer.kernel.value))
            x = layer.activation(x + layer.bias if layer.use_bias else x)
        elif kind is layers.Dropout:
            x = _drop(layer, x, dropout[place], hashed, batch_last)
        elif kind is layers.BatchNormalization:
            x = normalise(layer, x) if batch_last else layer.call(x, training=True)
        else:
            x = layer.call(x)
    return x


def _activate(layer: layers.Conv2D, x: tf.Tensor, batch_last: bool) -> tf.Tensor:
    """Finish a convolution: add its bias, and apply its activation."""
    if not batch_last:
        return layer.activation(tf.nn.bias_add(x, layer.bias) if layer.use_bias else x)
    if layer.use_bias:
        # Otherwise XLA really transposes the slopes, just to add them up for the bias.
        x = slopes_stored(x + layer.bias[:, None, None, None])
    return tf.transpose(layer.activation(tf.transpose(x, SWAP)), SWAP)


def _pools_first(layer: keras.Layer | None, after: keras.Layer | None) -> bool:
    """Whether this bias and ReLU can wait for the pooling after them, which leaves fewer numbers.

    Neither changes which number in a window is the largest.
    """
    return (
        isinstance(layer, layers.Conv2D)
        and isinstance(after, layers.MaxPooling2D)
        and layer.activation is keras.activations.relu
    )


def _is_narrow(layer: layers.Dense, x: tf.Tensor) -> bool:
    return len(x.shape) == 2 and x.shape[1] >= 512 and layer.units <= 16


@tf.custom_gradient
def _narrow_product(x: tf.Tensor, kernel: tf.Tensor) -> tuple[tf.Tensor, Callable]:
    """`x @ kernel`. XLA finds the gradient of a narrow kernel far sooner on its side."""

    def backwards(slopes: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        turned = stored(stored(tf.transpose(slopes)) @ x)
        return tf.matmul(slopes, kernel, transpose_b=True), tf.transpose(turned)

    return x @ kernel, backwards


def _drop(
    layer: layers.Dropout, x: tf.Tensor, rate: tf.Tensor, hashed: bool, batch_last: bool
) -> tf.Tensor:
    if layer.rate == 0:
        return x
    if hashed:
        seed = tf.cast(layer.seed_generator.next(), tf.uint32)
        order = SWAP if batch_last else tuple(range(len(x.shape)))
        places = tf.reshape(tf.range(tf.size(x)), [x.shape[axis] for axis in order])
        places = tf.cast(tf.transpose(places, order), tf.uint32)  # the same in either layout
        draws = _scramble(_scramble(places + seed[0]) + _scramble(_scramble(seed[1]) + seed[0]))
        keep = draws >= tf.cast(rate * 2.0**32, tf.uint32)
    else:
        keep = tf.random.stateless_uniform(x.shape, layer.seed_generator.next()) >= rate
    return tf.where(keep, x * (1 / (1 - rate)), 0)


def _scramble(bits: tf.Tensor) -> tf.Tensor:
    """A 32-bit hash of shifts and multiplications, with Chris Wellons's "lowbias32" constants."""
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B), (16, 1)):
        shifted = tf.bitwise.right_shift(bits, tf.constant(shift, tf.uint32))
        bits = tf.bitwise.bitwise_xor(bits, shifted) * tf.constant(factor, tf.uint32)
    return bits
