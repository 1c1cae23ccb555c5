"""A learning rate that rises and falls in straight lines."""

import keras
import tensorflow as tf
from keras.optimizers.schedules import LearningRateSchedule


def ramp(peak: float, steps: int | None = None, warm_up: float = 0.0) -> Ramp:
    """A learning rate that falls in a straight line from `peak` to zero at the end of the run.

    Give it to an optimiser in place of a number. With `warm_up`, it first spends that share of the
    run climbing to the peak. With `steps`, it has that length instead: it can then span several
    calls of `train`, serve Keras's `fit`, or be called with step numbers to see the rates.
    """
    if not peak > 0:
        raise ValueError(f"A ramp's peak is a learning rate, so it must be above 0, not {peak!r}.")
    if steps is not None and steps < 1:
        raise ValueError(f"A ramp needs at least 1 step, not {steps!r}. Did you mean warm_up=?")
    if not 0 <= warm_up < 1:
        raise ValueError(f"warm_up is a share of the run, from 0 up to 1, not {warm_up!r}.")
    return Ramp(peak, steps, warm_up)


@keras.saving.register_keras_serializable("mnist_course")
class Ramp(LearningRateSchedule):
    """The schedule that `ramp` returns. If it has no `steps`, `run` is (first step, length)."""

    def __init__(
        self, peak: float, steps: int | None, warm_up: float, run: tuple[int, int] | None = None
    ) -> None:
        self.peak, self.steps, self.warm_up, self.run = peak, steps, warm_up, run
        first, length = run or (0, steps or 1)
        climb = warm_up * length
        # A variable, so that one compiled step serves every ramp.
        with tf.init_scope():
            numbers = [peak, first, length, max(climb, 1), length - climb]
            self.numbers = tf.Variable([float(n) for n in numbers], trainable=False)

    def __call__(self, step: tf.Tensor) -> tf.Tensor:
        if not (self.steps or self.run):
            raise ValueError("Only train can tell a ramp its length. Write ramp(peak, steps) here.")
        peak, first, length, climb, fall = tf.unstack(self.numbers)
        step = keras.ops.cast(step, "float32") - first
        share = tf.minimum((step + 1) / climb, (length - step) / fall)
        return peak * tf.maximum(tf.minimum(share, 1.0), 0.0)

    def get_config(self) -> dict[str, object]:
        return {"peak": self.peak, "steps": self.steps, "warm_up": self.warm_up, "run": self.run}


def rate_of(optimizer: keras.Optimizer) -> keras.Variable | LearningRateSchedule:
    """The variable or schedule behind `optimizer.learning_rate`. It has no public name."""
    return getattr(optimizer, "inner_optimizer", optimizer)._learning_rate


def fit_schedule(optimizer: keras.Optimizer, steps: int, whole_steps: int) -> None:
    """Stretch a ramp with no length over this run. Refuse a schedule that would die before its end.

    `whole_steps` leaves out the steps that come from rounding epochs up to whole batches.
    """
    optimizer = getattr(optimizer, "inner_optimizer", optimizer)
    rate = rate_of(optimizer)
    first = int(optimizer.variables[0])  # the count of steps that a schedule is given
    if isinstance(rate, Ramp) and rate.steps is None:
        optimizer._learning_rate = Ramp(rate.peak, None, rate.warm_up, (first, steps))
    elif isinstance(rate, LearningRateSchedule):
        # A cosine rounds to zero a little before its end.
        last = first + whole_steps - 1 - whole_steps // 2000
        if float(rate(last)) == 0 and float(rate(first + steps - 1)) == 0:
            length = f" after {rate.steps:,} steps" if isinstance(rate, Ramp) else ""
            used = f", after {first:,} that this optimiser has taken already" if first else ""
            raise ValueError(
                f"The learning rate would run down to zero{length}, but the run has {steps:,} "
                f"steps{used}. Make a new optimiser with ramp(peak), which fits itself to the run."
            )
