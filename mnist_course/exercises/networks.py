"""The steps that checks share when the answer is a Keras model."""

from typing import Any

import keras
import numpy as np

from ..data import Dataset
from ..training import evaluate, train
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
    images = np.random.default_rng(0).integers(0, 256, (3, 28, 28)).astype("float32")
    outputs = numbers(model(images), (3, 10), "For three images, your model's output")
    require(
        outputs.min() < 0 or not close(outputs.sum(axis=1), np.ones(3)),
        "Your model ends in a softmax. The loss applies its own, so it would be applied twice.",
    )
    return model


def trained_accuracy(model: keras.Model, optimizer: Any, data: Dataset, steps: int) -> float:
    """Train a new model, and return its accuracy on validation."""
    require(
        evaluate(model, data.validation[:200]).accuracy < 0.5,
        "This model is already trained. Build a new one inside your function.",
    )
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
        raise Mistake(
            "The loss became NaN or infinite in training. The learning rate or the starting "
            "weights are probably too large."
        ) from None
    require(not history.interrupted, "Training was interrupted. Run the cell again.")
    return float(history.accuracy()[-1])


def hidden_activations(model: keras.Model) -> list[str]:
    """The name of the activation after each dense layer but the last, however it was added."""
    names: list[str] = []
    for layer in model.layers:
        if isinstance(layer, keras.layers.Dense):
            names.append(layer.activation.__name__)
        elif names and isinstance(layer, keras.layers.Activation):
            names[-1] = layer.activation.__name__
        elif names and type(layer).__name__.endswith("LU"):  # ReLU, LeakyReLU, PReLU, ELU
            names[-1] = type(layer).__name__.lower()
    return names[:-1]


def dense_layers(model: keras.Model) -> list[keras.layers.Dense]:
    """The model's dense layers, in order."""
    return [layer for layer in model.layers if isinstance(layer, keras.layers.Dense)]
