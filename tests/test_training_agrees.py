"""`train` leaves the weights and the optimiser's state that Keras's `fit` leaves."""

import os
import random

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers, optimizers

from mnist_course import Dataset, load, predict, ramp, train
from mnist_course.training import batch_last, fastpath

# Each case compiles twice. Set this higher for a longer search.
CASES = int(os.environ.get("MNIST_COURSE_CASES", 6))
SMALL = load().train[:48]
DATA = Dataset(SMALL, SMALL[:0], SMALL[:0])


def assert_agrees(build, epochs=2, batch_size=24, smoothing=0.0, reduction="mean"):
    """`build` returns a new model and optimiser, the same each time."""
    pairs = []
    for _ in range(2):
        keras.utils.set_random_seed(0)
        pairs.append(build())
    (ours, our_optimizer), (theirs, their_optimizer) = pairs
    options = {"epochs": epochs, "batch_size": batch_size}
    settings = {"order": "file", "label_smoothing": smoothing, "reduction": reduction}
    train(ours, DATA, optimizer=our_optimizer, **options, **settings)

    how = "sum" if reduction == "sum" else "sum_over_batch_size"
    loss = keras.losses.CategoricalCrossentropy(True, smoothing, reduction=how)
    theirs.compile(their_optimizer, loss, jit_compile=False)
    images = SMALL.images.reshape(-1, *theirs.input_shape[1:]).astype("float32")
    theirs.fit(images, np.eye(10)[SMALL.labels], shuffle=False, verbose=0, **options)

    state = ([*model.weights, *optimizer.variables] for model, optimizer in pairs)
    for a, b in zip(*state, strict=True):
        np.testing.assert_allclose(a.numpy(), b.numpy(), atol=5e-5, rtol=2e-3, err_msg=a.path)
    np.testing.assert_allclose(predict(ours, SMALL.images), theirs(images), atol=1e-3, rtol=2e-3)


def network(*body):
    start = [keras.Input((28, 28, 1)), layers.Rescaling(1 / 255)]
    return keras.Sequential([*start, *body, layers.Flatten(), layers.Dense(10)])


def generated(seed):
    """Odd seeds pool with padding, which takes a plain graph. Even ones run under XLA."""
    draw = random.Random(seed)
    pick = draw.choice

    def extras():
        return pick([[], [layers.BatchNormalization(momentum=0.8, trainable=pick([True, False]))]])

    def options():
        return {
            "activation": pick([None, "relu", "relu", "tanh", "sigmoid"]),
            "use_bias": pick([True, True, False]),
            "bias_initializer": "random_normal",
            "kernel_regularizer": pick([None, None, "l2"]),
            "kernel_constraint": pick([None, None, None, "max_norm"]),
            "trainable": pick([True, True, True, False]),
        }

    body = []
    for _ in range(pick([1, 2] if seed % 2 else [0, 1, 2])):
        size, strides = (pick([2, 3]), pick([1, 2, 4])), (pick([1, 2]), pick([1, 2]))
        body += pick([[], [], [layers.ZeroPadding2D((1, 2))]])
        body.append(
            layers.Conv2D(pick([2, 3]), size, strides, pick(["same", "valid"]), **options())
        )
        if seed % 2:
            pool = pick([layers.MaxPooling2D, layers.MaxPooling2D, layers.AveragePooling2D])
            body.append(pool(pick([2, 3]), pick([1, 2]), padding="same"))
        else:
            body += pick([[], [layers.MaxPooling2D((pick([1, 2]), 2), 2)]])
        body += extras() + pick([[], [layers.ReLU()], [layers.ReLU(1, 0.1)]])
    body.append(layers.Flatten())
    for _ in range(pick([0, 1, 2])):
        body += [layers.Dense(pick([5, 16]), **options()), *extras()]

    cosine = optimizers.schedules.CosineDecay(0.01, 40)
    rate = pick([0.003, ramp(0.01, 30, warm_up=0.2), cosine])
    extra = pick([{}, {}, {"weight_decay": 0.5}, {"clipnorm": 0.1}, {"global_clipnorm": 0.1}])
    extra |= pick([{}, {"use_ema": True}, {"loss_scale_factor": 8.0}])
    extra |= pick([{}, {}, {}, {"gradient_accumulation_steps": 2}])
    # A large epsilon keeps a gradient that is all rounding from being blown up to a full step.
    kind, own = pick(
        [
            (optimizers.SGD, {"momentum": pick([0.0, 0.9])}),
            (optimizers.Adam, {"epsilon": 0.01, "amsgrad": pick([False, True])}),
            (optimizers.AdamW, {"epsilon": 0.01, "beta_1": 0.8}),
            (optimizers.Adagrad, {}),
            (optimizers.RMSprop, {"epsilon": 0.01}),
        ]
    )
    return network(*body), kind(rate, **own, **extra)


@pytest.mark.parametrize("seed", range(CASES))
def test_generated_models_optimisers_and_lengths(seed):
    pick = random.Random(-seed).choice
    epochs, batch_size = pick([(1, 48), (2, 24), (5, 16)])
    assert_agrees(lambda: generated(seed), epochs, batch_size, smoothing=pick([0, 0.1]))


@pytest.mark.parametrize("seed", range(CASES // 2))
def test_generated_wide_layers_with_many_activations(seed):
    """XLA may treat a large product differently, and merge it with the work that follows."""

    def build():
        pick = random.Random(seed).choice
        activations = [
            None,
            "relu",
            "relu6",
            "leaky_relu",
            "elu",
            "gelu",
            "silu",
            "tanh",
            "sigmoid",
        ]

        def options():
            return {
                "activation": pick(activations),
                "use_bias": pick([True, True, False]),
                "bias_initializer": "random_normal",
                "kernel_regularizer": pick([None, "l2"]),
            }

        body = [layers.Conv2D(16, 4, 2, **options()), layers.Conv2D(24, 4, 2, **options())]
        body = [*body[: seed % 2 * 2], layers.Flatten()]
        for _ in range(2):
            body.append(layers.Dense(pick([450, 512]), **options()))
            body += pick([[], [], [layers.BatchNormalization()]])
        extra = pick([{}, {"weight_decay": 0.5}, {"gradient_accumulation_steps": 2}])
        kinds = (optimizers.SGD, {"momentum": pick([0.0, 0.9])}), (optimizers.Adam, {"epsilon": 1})
        kind, own = pick(kinds)
        return network(*body), kind(0.01, **own, **extra)

    assert_agrees(build, epochs=4, batch_size=48)


def test_every_fast_layer_at_once_with_a_scaled_loss_and_averaged_weights():
    def build():
        model = network(
            layers.Conv2D(4, (5, 3), strides=(2, 3), padding="same", use_bias=False),
            layers.BatchNormalization(momentum=0.8),
            layers.ReLU(),
            layers.ZeroPadding2D((1, 2)),
            layers.Conv2D(3, 4, strides=2, padding="same", activation="tanh"),
            layers.BatchNormalization(trainable=False),
            layers.Conv2D(5, 2, activation="softmax", kernel_regularizer="l2"),
            layers.Flatten(),
            layers.Dense(8, use_bias=False),
            layers.BatchNormalization(),
        )
        assert fastpath.describe(model) and fastpath.suits_xla(model, (24, 28, 28, 1))
        return model, optimizers.SGD(0.004, loss_scale_factor=8.0, use_ema=True, ema_momentum=0.5)

    assert_agrees(build, smoothing=0.1, reduction="sum")


def test_normalised_maps_that_windows_read_unevenly_or_not_at_all():
    def build():
        model = network(
            layers.Conv2D(2, 3, bias_initializer="random_normal"),
            layers.BatchNormalization(gamma_initializer="random_normal"),
            layers.Conv2D(3, (5, 2), strides=(2, 3)),
            layers.BatchNormalization(beta_initializer="random_normal"),
        )
        return model, optimizers.SGD(0.05)

    assert_agrees(build)


def test_pooling_before_the_bias_and_relu_changes_nothing():
    def build():
        convolution = layers.Conv2D(3, 3, 2, activation="relu", bias_initializer="random_normal")
        return network(convolution, layers.MaxPooling2D(3, 2, "same")), optimizers.SGD(0.1)

    assert_agrees(build)


def test_compiled_pooling_with_ties_gaps_and_a_ragged_edge():
    """The blank background ties whole windows, and only one number in each may get the slope."""

    def build():
        model = network(
            layers.Conv2D(2, 2, activation="tanh", bias_initializer="random_normal"),
            layers.MaxPooling2D(),
            layers.Conv2D(3, 3, activation="relu", bias_initializer="random_normal"),
            layers.MaxPooling2D((3, 2), (3, 4)),
        )
        assert fastpath.suits_xla(model, (24, 28, 28, 1))
        return model, optimizers.SGD(0.1)

    assert_agrees(build)


def test_compiled_pooling_gives_the_slope_to_the_first_of_equals_as_keras_does():
    maps = tf.constant(np.random.default_rng(0).integers(0, 2, (3, 6, 6, 2)), "float32")
    layer = layers.MaxPooling2D((3, 2))
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(maps)
        ours, theirs = batch_last.pool(layer, tf.transpose(maps, batch_last.SWAP)), layer(maps)
    assert np.array_equal(tape.gradient(ours, maps), tape.gradient(theirs, maps))


@pytest.mark.parametrize(
    ("body", "batch_size", "compiled"),
    [
        (lambda: [layers.Conv2D(32, 3), layers.Conv2D(32, 3)], 20, True),
        (lambda: [layers.Conv2D(32, 3), layers.Conv2D(32, 3)], 100, False),
        (
            lambda: [layers.Conv2D(32, 3), layers.Conv2D(32, 3), layers.BatchNormalization()],
            100,
            True,
        ),
        (lambda: [layers.Conv2D(128, 1)], 100, False),
        (lambda: [layers.MaxPooling2D(3, 2)], 1, False),
        (lambda: [layers.MaxPooling2D(3, padding="same")], 1, False),
        (lambda: [layers.MaxPooling2D(7)], 1, False),
        (lambda: [layers.AveragePooling2D(2)], 1, False),
    ],
)
def test_large_copies_and_other_pooling_are_left_to_tensorflow(body, batch_size, compiled):
    assert fastpath.suits_xla(network(*body()), (batch_size, 28, 28, 1)) == compiled


def test_models_that_differ_in_more_than_their_shape_do_not_share_a_graph():
    def build(frozen=False, spared=()):
        model = network(layers.Flatten(), layers.Dense(4, trainable=not frozen))
        sgd = optimizers.SGD(0.1, weight_decay=1.0)
        sgd.exclude_from_weight_decay(var_names=spared)
        return model, sgd

    assert_agrees(build)
    assert_agrees(lambda: build(spared=["kernel"]))
    assert_agrees(lambda: build(frozen=True))


@pytest.mark.parametrize("change", ["lora", "int8"])
def test_lora_and_quantised_layers(change):
    def build():
        model = network(layers.Flatten(), dense := layers.Dense(4))
        dense.enable_lora(2) if change == "lora" else dense.quantize("int8")
        return model, optimizers.SGD(0.1)

    assert_agrees(build)


def test_layers_that_the_fast_path_would_change_keep_their_own_code():
    for layer in [
        layers.Conv2D(2, 3, dilation_rate=2),
        layers.BatchNormalization(renorm=True),
        layers.Dropout(0.5, noise_shape=(None, 1, 1, 1)),
        layers.Dense(2, activity_regularizer="l2"),
        layers.Dense(2, activation=lambda x: x),
        layers.Dense(2, kernel_regularizer=lambda w: 0.0),
        layers.Dense(2, dtype="mixed_bfloat16"),
        layers.GaussianNoise(0.1),
    ]:
        assert fastpath.describe(network(layer)) is None, layer
