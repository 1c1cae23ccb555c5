"""What can be wrong with a training run, said plainly, and the run's length once nothing is."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral

import keras
import numpy as np

from ..data import Dataset, Split
from .acceleration import outputs_of
from .scoring import check_classes, input_shape, is_softmax

MAX_STEPS = 100_000_000
MAX_DEFAULT_CHECKPOINTS = 20


@dataclass(frozen=True)
class Length:
    """How long a run is. `whole_steps` is `steps` without the rounding up of each epoch."""

    steps: int
    whole_steps: int
    batch_size: int
    steps_per_epoch: int
    score_every: int


def run_length(
    data: Dataset, epochs: int | None, steps: int | None, batch_size: int, score_every: int | None
) -> Length:
    """The length that these arguments of `train` ask for."""
    if not isinstance(data, Dataset):
        raise TypeError(
            f"train needs the whole of what load() returns, not a {type(data).__name__}. It learns "
            "from data.train and scores data.validation. For fewer images, pass data.first(1000)."
        )
    if len(data.train) == 0:
        raise ValueError("There are no training images.")
    if (epochs is None) == (steps is None):
        raise ValueError("Give either epochs or steps, to say how long to train.")
    counts = dict(epochs=epochs, steps=steps, batch_size=batch_size, score_every=score_every)
    for name, count in counts.items():
        if count is not None and not (isinstance(count, Integral) and count >= 1):
            raise ValueError(f"{name} must be a whole number from 1 up, not {count!r}.")
    batch_size = min(int(batch_size), len(data.train))
    per_epoch = math.ceil(len(data.train) / batch_size)
    whole = int(steps or 0) or int(epochs or 0) * len(data.train) // batch_size
    steps = int(steps or 0) or int(epochs or 0) * per_epoch
    if steps > MAX_STEPS:
        raise ValueError(f"That is {steps:,} steps, and the limit is {MAX_STEPS:,}.")
    spacing = per_epoch * math.ceil(steps / per_epoch / MAX_DEFAULT_CHECKPOINTS)
    return Length(steps, whole, batch_size, per_epoch, int(score_every or spacing))


def check_settings(reduction: str, label_smoothing: float, watch: Mapping[str, Split]) -> None:
    """Refuse settings that mean nothing."""
    if reduction not in ("mean", "sum"):
        raise ValueError(f'reduction must be "mean" or "sum", not {reduction!r}.')
    if not 0 <= label_smoothing < 1:
        raise ValueError(f"label_smoothing must be from 0 up to 1, not {label_smoothing!r}.")
    if not (isinstance(watch, Mapping) and all(isinstance(s, Split) for s in watch.values())):
        raise TypeError('watch must name each split, like {"train": data.train}.')


def check_model(model: keras.Model, split: Split) -> bool:
    """Build the model if need be, refuse one that cannot learn, and say if it ends in a softmax."""
    if keras.backend.backend() != "tensorflow":
        raise RuntimeError(
            f"Keras is using {keras.backend.backend()}, and the course needs TensorFlow. Unset "
            "KERAS_BACKEND, restart Python, and import mnist_course before keras."
        )
    images = split.images[:: max(len(split) // 8, 1)]
    images = images.reshape(len(images), *input_shape(model, images))
    outputs = outputs_of(model, images)
    check_classes(outputs, split.labels)
    if not model.trainable_variables:
        raise ValueError("The model has no weights to train. Are all of its layers frozen?")
    return is_softmax(model, images, outputs)


def check_optimizer(optimizer: keras.Optimizer, model: keras.Model) -> None:
    """Build the optimiser if need be, and refuse one that belongs to other weights."""
    if not isinstance(optimizer, keras.Optimizer):
        raise TypeError(f"optimizer must be like keras.optimizers.SGD(0.1), not {optimizer!r}.")
    if not optimizer.built:
        optimizer.build(model.trainable_variables)
    try:
        for variable in model.trainable_variables:
            optimizer._get_variable_index(variable)
    except KeyError:
        raise ValueError(
            "This optimiser has been used on other weights. Make a new one for each new model, "
            "and after you unfreeze or add a layer."
        ) from None


def check_finite(model: keras.Model, loss: float, step: int) -> None:
    """Stop a run whose numbers have overflowed. ReLU can hide a NaN weight from the loss."""
    if np.isfinite(loss) and all(np.isfinite(weight).all() for weight in model.get_weights()):
        return
    what = "A weight stopped being finite" if np.isfinite(loss) else f"The loss became {loss}"
    raise FloatingPointError(
        f"{what} by step {step:,}. Likely causes: the learning rate is too large (a summed loss "
        "multiplies it by the batch size), the pixels are not scaled, the initial weights are too "
        "wide, or a layer takes the log of zero. Mend that, then build the model again: its "
        "weights are spoilt."
    )
