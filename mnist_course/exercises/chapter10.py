"""Checks for chapter 10, on Keras's own `compile` and `fit`."""

import tempfile
from typing import Any

import numpy as np

from ..data import Split, load
from ..maths import log_softmax
from .judging import call, close, first_of_each, numbers, require
from .verdict import Answer, Mistake, exercise

GOAL = 0.94


@exercise
def three_epochs(answer: Answer) -> str:
    """A model compiled for logits, and fitted for three epochs."""
    watched = _Watched(load().train[:600])
    record = _record(call(answer, watched.model, watched.images, watched.labels))
    trained, _ = watched.sightings()
    require(len(record["loss"]) == 3, f"You train for {len(record['loss'])} epoch(s).")
    require((trained == 3).all(), "Some images are left out of training. Use them all.")
    require(
        _expects_logits(watched.model.loss) is not False,
        "Your loss takes the model's outputs for probabilities, and they are logits.",
    )
    require(any("acc" in name for name in record), "The history has no record of the accuracy.")
    unseen = load().validation[:500]
    accuracy = np.mean(np.argmax(watched.model(unseen.images), axis=1) == unseen.labels)
    require(accuracy > 0.6, f"It reads only {accuracy:.0%} of new digits. Look at the settings.")
    return f"From 600 images, it reads {accuracy:.0%} of new digits."


@exercise
def use_theirs(answer: Answer) -> str:
    """A model in the other style, trained and used with the inputs and the loss that it needs."""
    import keras
    import tensorflow as tf
    from keras import layers

    from .networks import SEED

    brightest = tf.Variable([0.0, 0.0])  # in training, and outside it

    def look(pixels: tf.Tensor, training: bool = False) -> tf.Tensor:
        mode = tf.one_hot(0 if training else 1, 2)
        brightest.assign(tf.maximum(brightest, mode * tf.reduce_max(pixels)))
        return pixels

    keras.utils.set_random_seed(SEED)
    model = keras.Sequential(
        [
            keras.Input((784,)),
            layers.Lambda(look, output_shape=(784,)),
            layers.Dense(64, activation="relu"),
            layers.Dense(10, activation="softmax"),
        ]
    )
    known, new = load().train[:600], load().validation[:300]
    answers = numbers(call(answer, model, known.images, known.labels, new.images), (len(new),))
    for value, when in zip(brightest.numpy(), ("trains", "reads the new images"), strict=True):
        require(value > 0, f"The model never {when}.")
        require(
            0.9 < value < 1.1,
            f"When the model {when}, the brightest pixel is {value:.3g}. It expects 0 to 1.",
        )
    require(
        not _expects_logits(model.loss),
        "Your loss takes the model's outputs for logits, and they are probabilities.",
    )
    accuracy = np.mean(answers == new.labels)
    require(accuracy > 0.6, f"Only {accuracy:.0%} of your answers are right. Look at the settings.")
    return f"{accuracy:.0%} right, with the same preparation for training and for use."


@exercise
def fit_until_best(answer: Answer) -> str:
    """Early stopping on validation, with the best weights put back."""
    watched = _Watched(load().train[:500], compiled=True)
    images, labels = watched.images, watched.labels
    labels[:100] = np.random.default_rng(0).permutation(labels[:100])  # so that it soon overfits
    result = call(answer, watched.model, images[:300], labels[:300], images[300:], labels[300:])
    record, (trained, scored) = _record(result), watched.sightings()
    require(not trained[300:].any(), "The validation images were trained on.")
    require(
        "val_loss" in record and scored[300:].all() and trained[:300].all(),
        "Train on all of `images`, and validate on `val_images`.",
    )
    losses = record["val_loss"]
    best = int(np.argmin(losses)) + 1
    require(
        len(losses) == best + 3,
        f"The validation loss was lowest at epoch {best}, and you stop after epoch {len(losses)}. "
        "It should be three epochs later.",
    )
    now = _loss(watched.model(images[300:]), labels[300:])
    require(
        close(now, min(losses), 1e-3),
        f"The best validation loss was {min(losses):.3f}, but the model is left at {now:.3f}.",
    )
    return f"It stopped after epoch {len(losses)}, and went back to epoch {best}."


@exercise
def fit_and_validate(answer: Answer) -> str:
    """A fifth of some sorted images held out, with every class on both sides."""
    digits = first_of_each(load().train, 60)
    watched = _Watched(digits[np.argsort(digits.labels, kind="stable")], compiled=True)
    record = _record(call(answer, watched.model, watched.images, watched.labels))
    trained, scored = (count > 0 for count in watched.sightings())
    require("val_accuracy" in record, "Nothing is held out for validation.")
    require(not (trained & scored).any(), "Some validation images are trained on as well.")
    require(
        0.15 <= scored.mean() <= 0.25 and (trained | scored).all(),
        f"You train on {trained.mean():.0%} of the images and validate on {scored.mean():.0%}.",
    )
    accuracy = record["val_accuracy"][-1]
    score = f"The validation accuracy is {accuracy:.0%}."
    taught, asked = (np.unique(watched.labels[rows]).tolist() for rows in (trained, scored))
    require(
        len(taught) == len(asked) == 10,
        f"{score} The model trains on the digits {taught} and is validated on {asked}.",
    )
    require(accuracy > 0.6, f"{score} Do the images still have their own labels?")
    return f"{score} Every digit is now on both sides."


@exercise
def digit_reader(answer: Answer) -> str:
    """A trained model that takes raw images, and can be saved."""
    import keras

    from .networks import SEED

    data = load()
    keras.utils.set_random_seed(SEED)
    model = call(answer, data.train.images[:2000], data.train.labels[:2000])
    require(isinstance(model, keras.Model), f"Return a Keras model, not {type(model).__name__}.")
    images, labels = data.validation.images.astype("float32"), data.validation.labels
    require(model(images[:3]).shape == (3, 10), "The model should give ten outputs for each image.")
    with tempfile.TemporaryDirectory() as folder:
        try:
            model.save(f"{folder}/model.keras")
            model = keras.saving.load_model(f"{folder}/model.keras", compile=False)
        except TypeError, ValueError, NotImplementedError:
            raise Mistake(
                "The model cannot be saved and loaded again. Use only Keras's own layers, and "
                "no `Lambda`."
            ) from None
    raw, scaled = (
        numbers(model.predict(x, batch_size=500, verbose=0), (len(x), 10), "The model's output")
        for x in (images, images[:500] / 255)
    )
    accuracy = np.mean(raw.argmax(axis=1) == labels)
    require(
        np.mean(scaled.argmax(axis=1) == labels[:500]) < 0.8
        or _loss(raw[:500], labels[:500]) <= _loss(scaled, labels[:500]),
        "The model was trained on scaled pixels, and the check gives it raw ones. The scaling "
        "should be part of the model.",
    )
    score = f"Reloaded, it reaches {accuracy:.1%} on validation, and the goal is {GOAL:.0%}."
    require(accuracy >= GOAL, f"{score} Do its curves show too little learning, or overfitting?")
    return score


class _Watched:
    """A small model that counts how often it meets each of some images, however it is fitted.

    Each image carries its row number in two corner pixels, which MNIST leaves blank.
    """

    def __init__(self, split: Split, *, compiled: bool = False) -> None:
        import keras
        import tensorflow as tf
        from keras import layers

        from .networks import SEED

        self.images, self.labels = split.images.copy(), split.labels.copy()
        self.images[:, 0, 0], self.images[:, 0, 1] = np.divmod(np.arange(len(split)), 30)
        self.counts = tf.Variable(tf.zeros((2, len(split))))  # in training, and outside it

        def count(images: tf.Tensor, training: bool = False) -> tf.Tensor:
            rows = tf.cast(30 * images[:, 0, 0] + images[:, 0, 1], "int32")
            met = tf.reduce_sum(tf.one_hot(rows, len(split)), axis=0)
            self.counts.scatter_nd_add([[0 if training else 1]], [met])
            return images

        keras.utils.set_random_seed(SEED)
        self.model = keras.Sequential(
            [
                keras.Input((28, 28)),
                layers.Lambda(count, output_shape=(28, 28)),
                layers.Rescaling(1 / 255),
                layers.Flatten(),
                layers.Dense(64, activation="relu"),
                layers.Dense(10),
            ]
        )
        if compiled:
            loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
            self.model.compile(keras.optimizers.Adam(0.005), loss, metrics=["accuracy"])

    def sightings(self) -> tuple[np.ndarray, np.ndarray]:
        """How often each image was trained on, and how often it was only scored."""
        trained, scored = self.counts.numpy()
        require(trained.any(), "The model that you were given was never trained.")
        # Dividing the pixels turns every row number into one of the first few.
        require(trained[5:].any(), "Give the model raw pixels. It scales them itself.")
        return trained, scored


def _record(history: Any) -> dict[str, list[float]]:
    record = getattr(history, "history", None)
    if not isinstance(record, dict) or "loss" not in record:
        raise Mistake(f"Return the history that `fit` gives, not {type(history).__name__}.")
    return record


def _expects_logits(loss: Any) -> bool | None:
    """What a Keras loss, or the name of one, expects. A function of the learner's does not say."""
    if isinstance(loss, str):
        return False
    return loss.get_config().get("from_logits") if hasattr(loss, "get_config") else None


def _loss(outputs: Any, labels: np.ndarray) -> float:
    """The mean cross-entropy, whether the outputs are logits or probabilities."""
    values = np.asarray(outputs, dtype=float)
    if values.min() >= 0 and close(values.sum(axis=1), np.ones(len(values)), 1e-3):
        values = np.log(values + 1e-30)
    return float(-log_softmax(values)[np.arange(len(labels)), labels].mean())
