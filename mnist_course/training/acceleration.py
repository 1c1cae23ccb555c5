"""Running `train`'s step, and a model in testing mode, quickly.

The steps loop inside one graph, so Python runs only a few times a second. For the layers and
optimisers that the course uses, the graph is kept, and serves the next model of the same shape.
Anything else runs its own code in a graph of its own. The length of a run plays no part.
"""

import itertools
import signal
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import keras
import numpy as np
import tensorflow as tf
from keras import optimizers

from . import compiler, fastpath
from .feeding import Feed
from .keeping import Graph, Graphs
from .schedule import Ramp, rate_of
from .scoring import input_shape

Step = Callable[[Callable, tf.Tensor, tf.Tensor], tf.Tensor]

CALL_SECONDS = 0.25  # a call to a graph cannot be interrupted, so each is kept short
# XLA never frees a program, and each takes about 8 MB. After these, steps run in a plain graph.
MOST_COMPILED = 100
CHUNK = 625  # images tested in one call, or four times as many if there are no feature maps
OPTIMIZERS = ("Adadelta", "Adagrad", "Adam", "AdamW", "Adamax", "Lion", "Nadam", "RMSprop", "SGD")

_compiled = itertools.count()
_steps, _tests = Graphs(), Graphs()


class Steps:
    """Takes several steps at a time. `pace` is how many to ask for."""

    def __init__(self, graph: Callable, feed: Feed) -> None:
        self.graph, self.feed = graph, feed
        self.pace = min(2, feed.capacity)

    def take(self, count: int, note: Callable[[np.ndarray], None]) -> None:
        """Take `count` steps and `note` their losses, stopping early at one that is not finite."""
        started = time.perf_counter()
        batches = self.feed.peek(count)
        with _uninterrupted():
            done, losses = self.graph(*batches, tf.constant(count))
            self.feed.batches.take(int(done))
            note(losses.numpy()[: int(done)])
        seconds = time.perf_counter() - started
        self.pace = int(np.clip(count * CALL_SECONDS / seconds, 1, self.feed.capacity))


def accelerate(
    step: Step, settings: Hashable, model: keras.Model, optimizer: keras.Optimizer, feed: Feed
) -> Steps:
    """A quick way to call `step` on one batch after another.

    `settings` must hold all that `step` depends on, beside the model and the optimiser.
    """
    compiler.tune()
    capacity, batch_size = feed.capacity, feed.batches.batch_size
    shape = (batch_size, *input_shape(model, feed.images))
    variables = [*model.variables, *optimizer.variables]
    if isinstance(rate := rate_of(optimizer), Ramp):
        variables.append(rate.numbers)
    parts = fastpath.describe(model), _describe(optimizer, model)
    known = None not in parts

    def loop(xla: bool, *inputs: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        rates, pool, rows, labels, count = inputs
        forward = partial(model, training=True)
        if known:
            forward = partial(fastpath.forward, model, dropout=rates, xla=xla)

        def one(done: tf.Tensor, _: tf.Tensor, losses: tf.Tensor) -> tuple[tf.Tensor, ...]:
            # Kept apart from the work on either side, the gather copies whole images.
            images = compiler.stored(tf.gather(pool, compiler.stored(rows[done])))
            loss = step(forward, tf.reshape(tf.cast(images, "float32"), shape), labels[done])
            return done + 1, loss, tf.tensor_scatter_nd_update(losses, [[done]], [loss])

        done, _, losses = tf.while_loop(
            lambda done, loss, _: (done < count) & tf.math.is_finite(loss),
            one,
            (0, 0.0, tf.zeros(capacity)),
            parallel_iterations=1,
        )
        return done, losses

    rates = tf.constant(
        [getattr(layer, "rate", 0) if known else 0 for layer in model.layers], "float32"
    )
    inputs = (
        tf.TensorSpec(rates.shape),
        tf.TensorSpec(feed.pool.shape, feed.pool.dtype),
        tf.TensorSpec((capacity, batch_size), "int32"),
        tf.TensorSpec((capacity, batch_size), "int32"),
        tf.TensorSpec((), "int32"),
    )

    def build() -> Graph:
        xla = known and fastpath.suits_xla(model, shape) and next(_compiled) < MOST_COMPILED
        return Graph(partial(loop, xla), inputs, variables, xla)

    key = (parts, settings, shape, inputs) if known else None
    graph = _steps.get(key, build)
    return Steps(partial(graph, variables, rates), feed)


def _describe(optimizer: keras.Optimizer, model: keras.Model) -> tuple[object, ...] | None:
    """All that shapes this optimiser's part of the graph, or None if that cannot be known."""
    kind, rate = type(optimizer), rate_of(optimizer)
    if kind not in [getattr(optimizers, name) for name in OPTIMIZERS]:
        return None
    in_variable = isinstance(rate, Ramp | keras.Variable)
    if not (in_variable or type(rate).__module__.startswith("keras.")):
        return None
    config = optimizer.get_config() | {"name": None}
    if in_variable:
        config["learning_rate"] = type(rate)
    weights = model.trainable_variables
    roles = [(optimizer._get_variable_index(w), optimizer._use_weight_decay(w)) for w in weights]
    return kind, repr((config, roles, [tuple(v.shape) for v in optimizer.variables]))


def outputs_of(model: keras.Model, images: np.ndarray) -> np.ndarray:
    """The model's outputs in testing mode, a chunk at a time, so that memory stays small."""

    def test(chunk: tf.Tensor) -> tf.Tensor:
        return model(tf.cast(chunk, "float32"), training=False)

    run: Callable = test
    convolves = any(weight.ndim == 4 for weight in model.weights)
    shape = fastpath.describe(model)
    size = 4 * CHUNK if shape and not convolves else CHUNK
    # A graph that cannot be kept repays its tracing only by fusing many images' convolutions.
    if shape or (convolves and len(images) > CHUNK):
        inputs = (tf.TensorSpec((None, *images.shape[1:]), images.dtype),)
        variables = model.variables
        build = partial(Graph, test, inputs, variables)
        with suppress(Exception):  # a layer that uses NumPy cannot be traced, but can be run
            run = partial(_tests.get(shape and (shape, inputs), build), variables)
    chunks = (tf.constant(images[i : i + size]) for i in range(0, len(images), size))
    return np.concatenate([np.asarray(run(chunk), np.float32) for chunk in chunks])


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back Stop until the block ends, so that the record always agrees with the weights."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held = []
    before = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
    if held:
        signal.raise_signal(signal.SIGINT)
