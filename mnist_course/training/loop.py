"""The training step, looping inside one compiled graph."""

from collections.abc import Callable
from functools import partial

import keras
import numpy as np
import tensorflow as tf

from ..data import Split
from . import fastpath, updates

Augment = Callable[[tf.Tensor, tf.Tensor, tf.Tensor], tf.Tensor]
Loss = Callable[[tf.Tensor, tf.Tensor], tf.Tensor]


def worth_compiling(
    model: keras.Model, optimizer: keras.Optimizer, steps: int, batch_size: int
) -> bool:
    """Whether XLA will repay the time it takes to compile this model.

    The answer comes from counting, never from a clock, so one seed always gives one result.
    """
    if not fastpath.supports(model):
        return False
    kinds = [type(layer) for layer in model.layers]
    dropouts, convolutions = kinds.count(keras.layers.Dropout), kinds.count(keras.layers.Conv2D)
    variables = len(model.trainable_variables)
    # Seconds, fitted to the course's networks on two cores. Only the ratio of the two matters.
    saved_updating = 0 if updates.is_plain_adam(optimizer) else 5e-10 * model.count_params()
    saved_per_image = 2e-7 + 2e-6 * dropouts + 6e-6 * convolutions
    saved_per_step = 1e-5 * variables + saved_updating + batch_size * saved_per_image
    compiling = 0.1 + 0.04 * variables + 0.1 * convolutions
    return bool(steps * saved_per_step > compiling)


class Loop:
    """Runs steps on request. `done` and `losses` are updated in the graph together with the
    weights, so they agree with the model whenever an interruption comes.
    """

    def __init__(
        self,
        model: keras.Model,
        split: Split,
        optimizer: keras.Optimizer,
        loss: Loss,
        *,
        steps: int,
        batch_size: int,
        summed: bool,
        augment: Augment | None,
        seed: int,
    ) -> None:
        compiled = worth_compiling(model, optimizer, steps, batch_size)
        forward = partial(fastpath.forward, model) if compiled else partial(model, training=True)
        variables = model.trainable_variables
        images = tf.convert_to_tensor(split.images)
        labels = tf.convert_to_tensor(split.labels.astype(np.int32))
        self.done = tf.Variable(0, dtype=tf.int64)
        self.losses = tf.Variable(np.zeros(steps, np.float32))
        # The row numbers always arrive in an array of one size: another size would compile again.
        self.capacity = int(np.clip(100_000 // batch_size, 1, 1000))
        self.rows = np.zeros((self.capacity, batch_size), np.int32)

        def step(rows: tf.Tensor) -> tf.Tensor:
            batch = tf.cast(tf.gather(images, rows), tf.float32)
            if augment:
                key = tf.stack([tf.constant(seed, tf.int64), self.done])
                batch = augment(batch, key, tf.cast(self.done, tf.float32) / steps)
            with tf.GradientTape() as tape:
                mean = tf.reduce_mean(loss(tf.gather(labels, rows), forward(batch)))
                total = sum(model.losses, mean * batch_size if summed else mean)
            updates.apply(optimizer, tape.gradient(total, variables), variables)
            self.losses.scatter_nd_update([[self.done]], [mean])
            self.done.assign_add(1)
            return mean

        def run(rows: tf.Tensor, count: tf.Tensor) -> tf.Tensor:
            _, last_loss = tf.while_loop(
                lambda i, last_loss: (i < count) & tf.math.is_finite(last_loss),
                lambda i, _: (i + 1, step(rows[i])),
                (0, 0.0),
                parallel_iterations=1,
            )
            return last_loss

        self.graph = tf.function(run, jit_compile=compiled, autograph=False)

    def run(self, rows: np.ndarray) -> float:
        """One step for each row of row numbers, stopping early at a loss that is not finite.

        Returns the last step's loss.
        """
        self.rows[: len(rows)] = rows
        return float(self.graph(self.rows, tf.constant(len(rows))))

    def history(self) -> np.ndarray:
        """The loss of every step so far."""
        return self.losses[: int(self.done)].numpy()
