"""Calling a learner's `augment` afresh for every batch, and compiling it where that is safe.

Compiling runs a function's Python once, so a draw from `np.random` would be frozen for the whole
run. Only a function that can reach nothing but TensorFlow and constants is compiled.
"""

import builtins
import dis
import inspect
from collections.abc import Callable, Hashable, Iterator
from itertools import count
from types import CodeType, FunctionType, ModuleType

import keras
import numpy as np
import tensorflow as tf

from .feeding import Change
from .keeping import Kept
from .scoring import input_shape
from .warping import warp

Augment = Callable[[tf.Tensor, tf.Tensor, tf.Tensor], tf.Tensor]
HARMLESS = (warp, abs, float, int, len, max, min, range, round, tuple, zip)

_compiled: Kept[Augment] = Kept()


def augmenter(
    augment: Augment | keras.Layer, model: keras.Model, seed: int, first: int, steps: int
) -> Change:
    """A function to call on each batch of a run in turn. `first` steps came before this run."""
    counter = count()
    function = _from_layer(augment) if isinstance(augment, keras.Layer) else augment

    def change(images: np.ndarray) -> np.ndarray:
        nonlocal function
        step = next(counter)
        key = tf.constant(np.array([seed, first + step], np.int64))
        arguments = (
            tf.constant(images.astype(np.float32)),
            key,
            tf.constant(np.float32(step / steps)),
        )
        if step == 0:
            function = _quickest(function, arguments)
        changed = np.asarray(function(*arguments))
        if changed.shape[:1] != images.shape[:1] or changed.size != images.size:
            raise ValueError(
                f"augment was given images of the shape {images.shape}, and must return the same "
                f"shape, not {changed.shape}."
            )
        if step == 0:
            input_shape(model, changed)
        return changed

    return change


def _from_layer(layer: keras.Layer) -> Augment:
    # Keras would take N × 28 × 28 for one image with 28 colours.
    return tf.function(lambda images, *_: layer(images[..., None], training=True), autograph=False)


def _quickest(augment: Augment, arguments: tuple[tf.Tensor, ...]) -> Augment:
    try:
        inspect.signature(augment).bind(*arguments)
    except TypeError:
        raise TypeError("augment must take three arguments: images, seed and progress.") from None

    def build() -> Augment:
        graph = tf.function(augment, jit_compile=True, autograph=False)
        traced = graph.get_concrete_function(*arguments)
        # XLA ignores the seed of tf.random.normal and its like.
        if any(operation.op_def.is_stateful for operation in traced.graph.get_operations()):
            raise LookupError
        traced(*arguments)
        return traced

    try:
        return _compiled.get((_fingerprint(augment), tuple(arguments[0].shape)), build)
    except Exception:  # if the function itself is at fault, calling it will say so
        return augment


def _fingerprint(value: object) -> Hashable:
    """All that decides what a function does. Raises LookupError if that could include chance."""
    if isinstance(value, int | float | str | None):
        return repr(value)
    if isinstance(value, tuple):
        return tuple(map(_fingerprint, value))
    if isinstance(value, ModuleType) and value.__name__ in ("math", "tensorflow"):
        return value
    if any(value is harmless for harmless in HARMLESS):
        return value
    if not isinstance(value, FunctionType):
        raise LookupError
    names = vars(builtins) | value.__globals__
    reached = [names[name] for name in _global_names(value.__code__)]
    reached += [cell.cell_contents for cell in value.__closure__ or ()]
    reached += [value.__defaults__, *(value.__kwdefaults__ or {}).values()]
    return value.__code__, _fingerprint(tuple(reached))


def _global_names(code: CodeType) -> Iterator[str]:
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("IMPORT_NAME", "STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR"):
            raise LookupError
        if instruction.opname == "LOAD_GLOBAL":
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _global_names(instruction.argval)
