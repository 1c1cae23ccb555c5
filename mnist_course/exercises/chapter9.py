"""Checks for chapter 9, on other people's hands."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from ..book_files import data_file
from ..data import Dataset, Split, load
from .judging import call, close, compare, first_of_each, numbers, require, several
from .verdict import Answer, exercise

NEW_GOAL, OLD_GOAL = 0.92, 0.95


@exercise
def accuracy_by_writer(answer: Answer) -> str:
    """Each writer's own accuracy."""
    rng = np.random.default_rng(0)
    for names in (["Ada", "Bo", "Cem"], ["7", "10", "8", "9"]):
        writers = rng.choice(names, 90, p=rng.dirichlet(np.full(len(names), 5)))
        labels = rng.integers(10, size=90)
        answers = np.where(rng.random(90) < 0.7, labels, rng.integers(10, size=90))
        result = call(answer, answers, labels, writers)
        require(isinstance(result, Mapping), f"Return a dictionary, not {type(result).__name__}.")
        require(set(result) == set(names), f"The keys should be the writers: {', '.join(names)}.")
        right, own = answers == labels, writers == np.array(names)[:, None]
        counts = (own & right).sum(axis=1)
        shares = counts / own.sum(axis=1)
        slips = {
            "Everyone gets the accuracy of the whole set.": np.full(len(names), right.mean()),
            "You divide by all the digits, and not by the writer's own.": counts / len(labels),
            "Those are counts. Return shares, from 0 to 1.": counts,
            "Those are percentages. Return shares, from 0 to 1.": 100 * shares,
            "Those are the shares of wrong answers.": 1 - shares,
        }
        compare([result[name] for name in names], shares, "For writers in mixed order", slips)
    return "The worst writer's score is what that person will think of your network."


@exercise
def hold_out(answer: Answer) -> str:
    """A mask that holds out whole writers, chosen at random."""
    sizes = [4, 30, 9, 17, 6, 22, 12]
    writers = np.random.default_rng(0).permutation(np.repeat(list("ABCDEFG"), sizes))
    chosen = set()
    for seed, count in enumerate([2, 5, 2, 1, 2, 5, 2, 2]):
        result = call(answer, writers, count, np.random.default_rng(seed))
        mask = numbers(result, writers.shape)
        require(np.isin(mask, (0, 1)).all(), "Return True or False for each image.")
        held, kept = set(writers[mask == 1]), set(writers[mask == 0])
        require(
            not held & kept,
            f"{len(held & kept)} of the 7 writers have images on both sides of the split.",
        )
        require(len(held) == count, f"You hold out {len(held)} writer(s) when `count` is {count}.")
        chosen.add(frozenset(held))
    require(len(chosen) > 3, "The same writers are held out whatever `rng` is.")
    return "Every held-out digit is now from a stranger."


@exercise
def new_head(answer: Answer) -> str:
    """A model's layers, frozen, under a new last layer."""
    import keras
    from keras import layers

    images = load().validation.images[:8].astype("float32")
    for widths, classes in (([16], 3), ([12, 20], 10)):
        body = [layers.Rescaling(1 / 255), layers.Flatten()]
        body += [layers.Dense(width, activation="relu") for width in widths]
        old = keras.Sequential([keras.Input((28, 28)), *body, layers.Dense(10)])
        learnt, features = old.get_weights(), keras.Sequential(body)(images).numpy()
        new = call(answer, old, classes)
        require(isinstance(new, keras.Model), f"Return a Keras model, not {type(new).__name__}.")
        logits = numbers(new(images), (8, classes), "For eight images, your model's output")
        require(
            len(new.get_weights()) == len(learnt),
            "Keep every layer but the last, and put exactly one in its place.",
        )
        *kept, weights, biases = new.get_weights()
        require(
            all(map(close, kept, learnt, strict=False)),
            "The earlier layers have lost what they learnt.",
        )
        require(not close(weights, learnt[-2]), "The last layer is still the old one.")
        require(
            close(logits, features @ weights + biases, 1e-3),
            "The new layer should give plain logits, with no activation.",
        )
        free = len(new.trainable_weights)
        require(free > 0, "Everything is frozen, so the new layer cannot learn.")
        require(free == 2, "Training would change the earlier layers too.")
    return "This is how most image classifiers are made: someone else's layers, and a new head."


@exercise
def tuning_plan(answer: Answer) -> str:
    """Examples and an optimiser that teach a network new digits and keep its old ones."""
    import keras

    from ..training import evaluate, train
    from . import networks

    mnist, istanbul = load(), _istanbul()
    keras.utils.set_random_seed(networks.SEED)
    # A slice would share its pixels with the check's own data, and a list of rows copies them.
    result = call(answer, first_of_each(istanbul.train, 2), mnist.train[np.arange(5000)])
    examples, optimizer = several(result, "the examples", "the optimiser")
    require(isinstance(examples, Split), "The examples should be a `Split(images, labels)`.")
    require(0 < len(examples) <= 20_000, f"Return 1 to 20,000 examples, not {len(examples):,}.")
    require(
        isinstance(optimizer, keras.optimizers.Optimizer),
        "The second thing should be an optimiser, such as `keras.optimizers.Adam(0.001)`.",
    )
    model = _network()
    model.set_weights(_learnt_from_mnist(networks.SEED))
    data = istanbul.with_train(examples)
    train(model, data, optimizer=optimizer, steps=300, seed=networks.SEED, progress=False)
    new, old = (evaluate(model, part.validation).accuracy for part in (istanbul, mnist))
    score = f"You reach {new:.1%} on the new writers and {old:.1%} on MNIST."
    require(old >= OLD_GOAL, f"{score} It has forgotten too much: MNIST needs {OLD_GOAL:.0%}.")
    require(new >= NEW_GOAL, f"{score} It has learnt too little: they need {NEW_GOAL:.0%}.")
    return score


def _istanbul() -> Dataset:
    """The digits from Istanbul, prepared and divided as in the chapter."""
    from PIL import Image

    with np.load(data_file("uci-digits.npz")) as file:
        pictures = map(Image.fromarray, (file["images"] / 16 * 255).astype(np.uint8))
        images = [np.pad(np.array(picture.resize((20, 20))), 4) for picture in pictures]
        everyone = Split(images, file["labels"], file["forms"])
    return Dataset.by_writer(everyone, ["7", "8", "9", "10"], ["11", "12", "13", "14"])


def _network() -> Any:
    import keras
    from keras import layers

    return keras.Sequential(
        [
            keras.Input((28, 28)),
            layers.Rescaling(1 / 255),
            layers.Reshape((28, 28, 1)),
            layers.Conv2D(16, 5, strides=2, activation="relu"),
            layers.Conv2D(32, 3, strides=2, activation="relu"),
            layers.Flatten(),
            layers.Dense(10),
        ]
    )


@cache
def _learnt_from_mnist(seed: int) -> list[np.ndarray]:
    import keras

    from ..training import ramp, train

    keras.utils.set_random_seed(seed)
    model, adam = _network(), keras.optimizers.Adam(ramp(0.01))
    train(model, load(), optimizer=adam, steps=300, seed=seed, progress=False)
    return list(model.get_weights())
