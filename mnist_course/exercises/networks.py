"""The steps that checks share when the answer is a Keras model."""

from collections.abc import Iterator
from typing import Any

import keras
import numpy as np

from ..data import Dataset
from ..training import evaluate, train
from ..training.scoring import as_input
from .judging import call, close, numbers, require, several
from .verdict import Answer, Mistake

# One answer always gets one verdict. Change this to see that no goal depends on luck.
SEED = 0


def build(answer: Answer) -> keras.Model:
    """The model that the answer makes, with the same weights each time."""
    keras.utils.set_random_seed(SEED)
    return usable(call(answer))


def build_recipe(answer: Answer, most_parameters: int) -> tuple[keras.Model, Any]:
    """The model and the optimiser that the answer makes, the same each time."""
    keras.utils.set_random_seed(SEED)
    model, optimizer = several(call(answer), "the model", "the optimiser")
    count = usable(model).count_params()
    require(
        isinstance(optimizer, keras.optimizers.Optimizer),
        "The second thing should be an optimiser, such as `keras.optimizers.SGD(0.1)`.",
    )
    require(
        count <= most_parameters,
        f"Your model has {count:,} parameters. The limit is {most_parameters:,}.",
    )
    return model, optimizer


def usable(model: Any) -> keras.Model:
    """Require a model that turns images into ten logits."""
    require(isinstance(model, keras.Model), f"Expected a Keras model, not {type(model).__name__}.")
    try:
        images = as_input(model, np.random.default_rng(0).integers(0, 256, (3, 28, 28)))
    except ValueError as error:
        raise Mistake(str(error)) from None
    outputs = numbers(model(images), (3, 10), "For three images, your model's output")
    require(
        outputs.min() < 0 or not close(outputs.sum(axis=1), np.ones(3)),
        "Your model ends in a softmax. It should end in logits: the loss has its own softmax.",
    )
    return model


def trained_accuracy(model: keras.Model, optimizer: Any, data: Dataset, steps: int) -> float:
    """Train a new model, and return its accuracy on validation."""
    require(
        evaluate(model, data.validation[:200]).accuracy < 0.5,
        "This model is already trained. Build a new one inside your function.",
    )
    fault = diagnosis(model)  # now, since a run that overflows spoils the model
    try:
        history = train(
            model,
            data,
            optimizer=optimizer,
            steps=steps,
            score_every=steps,
            seed=SEED,
            progress=False,
        )
    except FloatingPointError:
        cause = fault or "The learning rate or the starting weights are probably too large."
        raise Mistake(f"The loss became NaN or infinite in training. {cause}") from None
    except ValueError as error:  # a ramp that is too short, or an optimiser that has been used
        raise Mistake(str(error)) from None
    return float(history.accuracy()[-1])


def diagnosis(model: keras.Model) -> str | None:
    """A slip at either end of the model that would spoil any design, if there is one."""
    size = pixel_size(model)
    if size > 20:
        return f"The pixels are not scaled: numbers as large as {size:.0f} reach the first weights."
    if size < 0.1:
        return f"Nothing above {size:.2g} reaches the first weights. Are the pixels scaled twice?"
    last = activations(model)[-1:]
    if last and last != ["linear"]:
        return (
            f"Your last layer has the activation `{last[0]}`. Logits must be free to take any "
            "value, positive or negative."
        )
    return None


def pixel_size(model: keras.Model) -> float:
    """The largest number that reaches the first weights. NaN if it is moot, or cannot be seen."""
    parts = list(plain_layers(model))
    weighted = [i for i, layer in enumerate(parts) if hasattr(layer, "kernel")]
    if not weighted or any(
        isinstance(layer, keras.layers.BatchNormalization) for layer in parts[: weighted[0] + 2]
    ):
        return np.nan
    try:
        front = keras.Model(model.inputs[0], parts[weighted[0]].input)
    except AttributeError, ValueError:  # those weights are inside a model of their own
        return np.nan
    ink = np.linspace(0, 255, 784).reshape(1, 28, 28)
    return float(np.abs(front(as_input(model, ink))).max())


def plain_layers(model: keras.Model) -> Iterator[keras.Layer]:
    """The model's layers in order, with any model inside it opened out."""
    for layer in model.layers:
        yield from plain_layers(layer) if isinstance(layer, keras.Model) else [layer]


def activations(model: keras.Model, kind: type = keras.Layer) -> list[str]:
    """The name of the activation after each weighted layer of a kind, however it was added."""
    names: list[str] = []
    for layer in plain_layers(model):
        # ReLU, LeakyReLU, PReLU and ELU are layers, which may also be given as `activation=`.
        bend = layer if type(layer).__name__.endswith("LU") else getattr(layer, "activation", None)
        name = getattr(bend, "__name__", type(bend).__name__.lower())
        if hasattr(layer, "kernel"):
            names += [name] * isinstance(layer, kind)
        elif names and bend is not None and name != "linear":
            names[-1] = name
    return names


def hidden_activations(model: keras.Model) -> list[str]:
    """The name of the activation after each dense layer but the last."""
    return activations(model, keras.layers.Dense)[:-1]


def dense_layers(model: keras.Model) -> list[keras.layers.Dense]:
    """The model's dense layers, in order."""
    return [layer for layer in plain_layers(model) if isinstance(layer, keras.layers.Dense)]
