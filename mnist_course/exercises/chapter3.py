"""Checks for chapter 3, on one hidden layer."""

from functools import cache

import keras
import numpy as np
from keras import layers
from scipy.special import expit, softmax

from ..data import load
from .judging import call, compare, numbers, reach, require
from .networks import SEED, build, dense_layers, hidden_activations, trained_accuracy
from .verdict import Answer, exercise


@exercise
def dense_parameters(answer: Answer) -> str:
    """The number of parameters in a stack of dense layers."""
    for sizes, weights in [([4, 3, 2], 18), ([784, 10], 7840), ([5, 7, 2, 3], 55)]:
        slips = {
            "You have counted the weights but not the biases.": weights,
            "The inputs have no biases.": weights + sum(sizes),
            "A bias belongs to each unit that a layer makes, not each that it reads.": (
                weights + sum(sizes[:-1])
            ),
            "Every unit has a bias of its own, not one for the layer.": weights + len(sizes) - 1,
        }
        case = f"For the sizes {sizes}"
        compare(call(answer, list(sizes)), weights + sum(sizes[1:]), case, slips)
    return "At four bytes each, you can now predict the size of the weight files."


@exercise
def pixel_gradient(answer: Answer) -> str:
    """Backpropagation as far as the input."""
    rng = np.random.default_rng(0)
    x, w1, b1, w2, b2 = (rng.normal(size=shape) for shape in [(4, 6), (6, 5), (5,), (5, 10), (10,)])
    labels = np.array([3, 0, 9, 3])
    hidden = expit(x @ w1 + b1)
    logits, targets = hidden @ w2 + b2, np.eye(10)[labels]
    error, slope = softmax(logits, axis=1) - targets, hidden * (1 - hidden)

    def back(error: np.ndarray, slope: np.ndarray | float) -> np.ndarray:
        return (error @ w2.T * slope) @ w1.T

    slips = {
        "Every sign is wrong. Which way round is the error at the logits?": back(-error, slope),
        "You divide by the number of images, but each has its own loss.": back(error / 4, slope),
        "The way back skips the sigmoid. Its slope belongs in the chain.": back(error, 1),
        "You take the sigmoid's slope at its output. It should be at its input.": back(
            error, expit(hidden) * (1 - expit(hidden))
        ),
        "The labels play no part in your gradient.": back(error + targets, slope),
        "You compare the targets with logits, not probabilities.": back(logits - targets, slope),
        "You have reached the hidden layer. There is one more step.": error @ w2.T * slope,
    }
    result = call(answer, x, labels, w1, b1, w2, b2)
    compare(result, back(error, slope), "For 4 images of 6 pixels", slips, tolerance=1e-3)
    return "You will need this gradient in the challenge."


@exercise
def sigmoid_network(answer: Answer) -> str:
    """A sigmoid network whose inputs are of a sensible size."""
    model = build(answer)
    require("sigmoid" in hidden_activations(model), "Keep the hidden layer and its sigmoid.")
    data = load()
    accuracy = trained_accuracy(model, keras.optimizers.SGD(1.0), data, steps=400)
    before_dense = keras.Model(model.inputs[0], dense_layers(model)[0].input)
    largest = float(np.abs(before_dense(data.train.images[:100].astype("float32"))).max())
    if largest > 20:
        advice = f"Numbers as large as {largest:.0f} reach the first dense layer, and saturate it."
    elif largest < 0.1:
        advice = f"Nothing above {largest:.2g} reaches the first dense layer. Scaled twice?"
    else:
        advice = "The inputs are a sensible size now. Did you change anything else?"
    return reach(accuracy, 0.88, advice)


@cache
def victim() -> list[np.ndarray]:
    """The weights w1, b1, w2 and b2 of a briefly trained network like the chapter's."""
    keras.utils.set_random_seed(SEED)
    model = keras.Sequential(
        [
            keras.Input((28, 28)),
            layers.Rescaling(1 / 255),
            layers.Flatten(),
            layers.Dense(120, activation="sigmoid"),
            layers.Dense(10),
        ]
    )
    trained_accuracy(model, keras.optimizers.SGD(1.0), load(), steps=1000)
    return model.get_weights()


@exercise
def fool(answer: Answer) -> str:
    """Small changes to the pixels that make a trained network fail."""
    # A trial on random weights, so that a blank or broken answer waits for no training.
    rng = np.random.default_rng(0)
    trial = [rng.normal(0, 0.1, shape) for shape in [(784, 120), (120,), (120, 10), (10,)]]
    numbers(call(answer, rng.random((3, 784)), np.arange(3), *trial), (3, 784))

    w1, b1, w2, b2 = victim()
    digits = load().validation[:500]
    x, labels = digits.images.reshape(-1, 784) / 255, digits.labels
    changed = numbers(call(answer, x, labels, w1, b1, w2, b2), x.shape)
    furthest = np.abs(changed - x).max()
    require(furthest <= 0.15 + 1e-6, f"You change a pixel by {furthest:.3g}. The limit is 0.15.")
    require(0 <= changed.min() <= changed.max() <= 1, "Some pixels are now below 0 or above 1.")
    before, after = (
        ((expit(pixels @ w1 + b1) @ w2 + b2).argmax(axis=1) == labels).mean()
        for pixels in (x, changed)
    )
    score = f"The accuracy goes from {before:.1%} to {after:.1%}, and the goal is 25% or less."
    require(after < before + 0.02, f"{score} You are helping the network!")
    require(
        after <= 0.25 or np.abs(changed - x).mean() > 0.05,
        f"{score} Most pixels use very little of the change that they are allowed.",
    )
    require(after <= 0.25, f"{score} The changes are large enough, but their effects cancel out.")
    return score
