"""The other ways to run a recipe. Each takes a `Job` and returns its seconds.

A peer trains the same model with the same optimiser for the same steps. Its data is prepared
before its clock starts, and it scores the same splits as often as `train` does.
"""

import time
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from mnist_course import Dataset, Split, evaluate, predict
from mnist_course.training.batches import Batches, Order
from mnist_course.training.run import checkpoint_spacing

v1 = tf.compat.v1


@dataclass(frozen=True)
class Job:
    """One call of `train`, as a peer needs to know it."""

    model: keras.Model
    data: Dataset
    optimizer: keras.Optimizer
    epochs: int = 0
    steps: int = 0
    batch_size: int = 100
    seed: int = 0
    order: Order = "shuffled"
    reduction: str = "mean"
    watch: dict[str, Split] | None = None
    score_every: int = 0

    @property
    def steps_per_epoch(self) -> int:
        return -(-len(self.data.train) // self.batch_size)

    @property
    def length(self) -> int:
        return self.steps or self.epochs * self.steps_per_epoch

    @property
    def spacing(self) -> int:
        return self.score_every or checkpoint_spacing(self.length, self.steps_per_epoch)

    @property
    def scored(self) -> list[Split]:
        return [s for s in (self.data.validation, *(self.watch or {}).values()) if len(s)]

    def batches(self) -> Batches:
        return Batches(len(self.data.train), self.batch_size, self.order, self.seed)


def _compile(job: Job, **options: Any) -> None:
    reduction = "sum" if job.reduction == "sum" else "sum_over_batch_size"
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True, reduction=reduction)
    job.model.compile(job.optimizer, loss, **options)


def _score(job: Job) -> None:
    """The scoring that `train` does along the way, done by the same code."""
    for _ in range(0, job.length, job.spacing):
        for split in job.scored:
            evaluate(job.model, split)


def fit_default(job: Job) -> float:
    """`fit` on arrays, with nothing tuned and no progress bar."""
    split = job.data.train
    if job.order == "repeat":
        split = split[job.batches().take(job.steps_per_epoch).ravel()]
    whole, rest = divmod(job.length, job.steps_per_epoch)
    options = {"batch_size": job.batch_size, "shuffle": job.order == "shuffled", "verbose": 0}
    started = time.perf_counter()
    _compile(job)
    for part, epochs in ((split, whole), (split[: rest * job.batch_size], 1)):
        if epochs and len(part):
            job.model.fit(part.images, part.labels, epochs=epochs, **options)
    _score(job)
    return time.perf_counter() - started


def fit_tuned(job: Job) -> float:
    """`fit` with 50 steps a call, a prefetching input pipeline, and XLA where it helps."""
    images, labels = tf.constant(job.data.train.images), tf.constant(job.data.train.labels)
    rows = tf.data.Dataset.from_tensor_slices(job.batches().take(job.length))
    # XLA's convolution gradients are far slower inside a loop, so a convnet does best without it.
    dense = not any(isinstance(layer, keras.layers.Conv2D) for layer in job.model.layers)
    started = time.perf_counter()
    _compile(job, jit_compile=dense, steps_per_execution=50)
    batches = rows.map(lambda rows: (tf.gather(images, rows), tf.gather(labels, rows)))
    job.model.fit(batches.prefetch(50), shuffle=False, verbose=0)
    _score(job)
    return time.perf_counter() - started


def session_loop(job: Job) -> float:
    """The articles' way: a TensorFlow 1 graph, fed one batch of scaled pixels for each `run`."""
    layers = job.model.layers
    first = next(i for i, layer in enumerate(layers) if layer.weights)
    pixels = predict(keras.Model(job.model.inputs[0], layers[first].input), job.data.train.images)
    labels = job.data.train.labels
    starts = [layer.get_weights() for layer in layers]
    schedule = job.optimizer.get_config()["learning_rate"]
    rates = np.full(job.length, float(job.optimizer.learning_rate), np.float32)
    if isinstance(schedule, dict):
        rates = keras.optimizers.schedules.deserialize(schedule)(np.arange(job.length)).numpy()
    batches = job.batches().take(job.length)

    started = time.perf_counter()
    with tf.Graph().as_default(), v1.Session() as session:
        x = inputs = v1.placeholder(tf.float32, (None, *pixels.shape[1:]))
        targets, rate = v1.placeholder(tf.int64, (None,)), v1.placeholder(tf.float32, ())
        for layer, start in zip(layers[first:], starts[first:], strict=True):
            x = _as_graph(layer, x, [tf.Variable(array) for array in start])
        losses = tf.nn.sparse_softmax_cross_entropy_with_logits(targets, x)
        loss = tf.reduce_sum(losses) if job.reduction == "sum" else tf.reduce_mean(losses)
        optimizer = {
            "SGD": v1.train.GradientDescentOptimizer,
            "Adagrad": v1.train.AdagradOptimizer,
            "Adam": v1.train.AdamOptimizer,
        }[type(job.optimizer).__name__](rate)
        step = optimizer.minimize(loss)
        session.run(v1.global_variables_initializer())
        for rows, now in zip(batches, rates, strict=True):
            session.run([step, loss], {inputs: pixels[rows], targets: labels[rows], rate: now})
        trained = session.run(v1.trainable_variables())
    job.model.set_weights(trained)
    _score(job)
    return time.perf_counter() - started


def _as_graph(layer: keras.Layer, x: tf.Tensor, weights: list[tf.Variable]) -> tf.Tensor:
    match type(layer):
        case keras.layers.Dense:
            return layer.activation(tf.nn.bias_add(x @ weights[0], weights[1]))
        case keras.layers.Conv2D:
            maps = tf.nn.conv2d(x, weights[0], layer.strides, layer.padding.upper())
            return layer.activation(tf.nn.bias_add(maps, weights[1]))
        case keras.layers.Dropout:
            return tf.nn.dropout(x, layer.rate)
    return layer.call(x)


PEERS = {"fit": fit_default, "tuned fit": fit_tuned, "session": session_loop}
