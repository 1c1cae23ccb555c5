from dataclasses import replace

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers
from scipy import ndimage

from mnist_course import Split, evaluate, load, predict, ramp, train, warp
from mnist_course.training import fastpath, loop
from mnist_course.training.batches import Batches

MNIST = load()
DATA = replace(MNIST.first(200), validation=MNIST.validation[:100])
SGD = keras.optimizers.SGD


def network(*body, classes=10):
    keras.utils.set_random_seed(0)
    start = [keras.Input((28, 28)), layers.Rescaling(1 / 255), layers.Reshape((28, 28, 1))]
    return keras.Sequential([*start, *body, layers.Flatten(), layers.Dense(classes)])


@pytest.fixture(params=[False, True], ids=["graph", "xla"])
def either_path(request, monkeypatch):
    monkeypatch.setattr(loop, "worth_compiling", lambda *_: request.param)


def assert_same_weights(one, other, atol=2e-5):
    for a, b in zip(one.get_weights(), other.get_weights(), strict=True):
        np.testing.assert_allclose(a, b, atol=atol, rtol=1e-3)


def varied():
    keras.utils.set_random_seed(0)
    return network(
        layers.Conv2D(4, (5, 3), strides=(2, 3), padding="same", use_bias=False),
        layers.BatchNormalization(momentum=0.8),
        layers.ReLU(),
        layers.ZeroPadding2D((1, 2)),
        layers.Conv2D(3, 4, strides=2, padding="same", activation="tanh"),
        layers.Conv2D(5, 2, activation="softmax", kernel_regularizer=keras.regularizers.L2(0.1)),
        layers.Flatten(),
        layers.Dense(8, use_bias=False),
        layers.BatchNormalization(),
        layers.Activation("sigmoid"),
    )


def test_train_takes_the_same_steps_as_keras_fit(either_path):
    ours, theirs = varied(), varied()
    assert fastpath.supports(ours)
    train(ours, DATA, optimizer=SGD(0.1), epochs=2, order="file", label_smoothing=0.1)
    loss = keras.losses.CategoricalCrossentropy(from_logits=True, label_smoothing=0.1)
    theirs.compile(SGD(0.1), loss)
    targets = np.eye(10)[DATA.train.labels]
    theirs.fit(DATA.train.images, targets, batch_size=100, epochs=2, shuffle=False, verbose=0)
    assert_same_weights(ours, theirs)


@pytest.mark.parametrize(
    ("options", "constraint"),
    [({}, None), ({"clipvalue": 1e-4}, None), ({"weight_decay": 1.0}, None), ({}, "non_neg")],
)
def test_adam_leaves_the_weights_and_state_that_keras_does(options, constraint, either_path):
    def build():
        keras.utils.set_random_seed(0)
        adam = keras.optimizers.Adam(ramp(0.01, 6), beta_1=0.8, epsilon=1e-4, **options)
        return network(layers.Flatten(), layers.Dense(4, kernel_constraint=constraint)), adam

    (ours, our_adam), (theirs, their_adam) = build(), build()
    train(ours, DATA, optimizer=our_adam, epochs=2, order="file")
    theirs.compile(their_adam, keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    theirs.fit(DATA.train.images, DATA.train.labels, 100, epochs=2, shuffle=False, verbose=0)
    assert_same_weights(ours, theirs)
    for a, b in zip(our_adam.variables, their_adam.variables, strict=True):
        np.testing.assert_allclose(a.numpy(), b.numpy(), atol=1e-5)


@pytest.mark.parametrize(
    "layer",
    [
        layers.Conv2D(2, 3, dilation_rate=2),
        layers.BatchNormalization(trainable=False),
        layers.BatchNormalization(renorm=True),
        layers.Dropout(0.5, noise_shape=(None, 1, 1, 1)),
        layers.Dense(2, activity_regularizer="l2"),
        layers.GaussianNoise(0.1),
    ],
    ids=["dilated", "frozen", "renorm", "noise shape", "activity", "other layer"],
)
def test_layers_that_the_fast_path_would_change_keep_their_own_code(layer):
    assert not loop.worth_compiling(network(layer), SGD(), 10**6, 100)


def test_only_long_runs_are_compiled():
    assert loop.worth_compiling(network(), SGD(), 10**6, 100)
    assert not loop.worth_compiling(network(), SGD(), 10, 100)


def test_fast_dropout_draws_fair_fresh_and_independent_masks():
    keras.utils.set_random_seed(0)
    model = keras.Sequential([keras.Input((300,)), layers.Dropout(0.25)])
    first, second = (fastpath.forward(model, tf.ones((400, 300))).numpy() for _ in range(2))
    np.testing.assert_allclose(np.unique(first), [0, 4 / 3])
    assert np.mean(first == 0) == pytest.approx(0.25, abs=0.006)
    for a, b in [(first, second), (first[1:], first[:-1]), (first[:, 1:], first[:, :-1])]:
        assert np.mean((a == 0) & (b == 0)) == pytest.approx(0.25**2, abs=0.004)


def test_one_seed_gives_one_result_and_dropout_is_on_only_in_training(either_path):
    def run(seed, rate=0.5):
        keras.utils.set_random_seed(0)
        model = network(layers.Dropout(rate))
        history = train(model, DATA, optimizer=SGD(0.1), steps=5, seed=seed)
        assert history.scores["validation"][-1] == evaluate(model, DATA.validation)
        return history.loss

    first = run(1)
    assert np.array_equal(first, run(1))
    assert not np.allclose(first, run(2))
    assert not np.allclose(first, run(1, rate=0))


def test_a_summed_loss_is_the_mean_at_a_larger_rate():
    summed, averaged = network(), network()
    train(summed, DATA, optimizer=SGD(0.001), steps=4, reduction="sum")
    train(averaged, DATA, optimizer=SGD(0.1), steps=4)
    assert_same_weights(summed, averaged)


def test_batches_follow_their_order_however_they_are_taken():
    assert Batches(5, 2, "file", 0).take(4).ravel().tolist() == [0, 1, 2, 3, 4, 0, 1, 2]
    repeated = Batches(50, 5, "repeat", 0).take(3)
    assert (repeated == repeated[0]).all() and len(set(repeated[0])) == 5
    first, second = Batches(50, 10, "shuffled", 0).take(10).reshape(2, 50)
    assert sorted(first) == sorted(second) == list(range(50)) and (first != second).any()
    piecemeal = Batches(50, 10, "shuffled", 0)
    assert np.concatenate([piecemeal.take(n) for n in (3, 1, 6)]).ravel().tolist() == [
        *first,
        *second,
    ]


def test_history_holds_losses_scores_and_snapshots():
    model = network()
    start, first_loss = model.get_weights(), evaluate(model, DATA.train[:100]).loss
    options = {"watch": {"train": DATA.train}, "score_every": 2, "snapshots": True}
    history = train(model, DATA, optimizer=SGD(0.1), steps=5, order="file", **options)
    assert history.checkpoints == [0, 2, 4, 5]
    assert len(history.loss) == 5 and history.loss[0] == pytest.approx(first_loss, rel=1e-5)
    assert history.scores["train"][-1] == evaluate(model, DATA.train)
    assert np.array_equal(history.snapshots[0][0], start[0])
    assert np.array_equal(history.snapshots[-1][0], model.get_weights()[0])


def test_a_repeated_batch_is_scored_and_memorised():
    history = train(network(), DATA, optimizer=SGD(0.5), steps=50, batch_size=10, order="repeat")
    assert history.accuracy("batch")[-1] == 1 and history.accuracy()[-1] < 0.7


def test_tiny_data_without_validation_and_a_subclassed_model():
    class Linear(keras.Model):
        def __init__(self):
            super().__init__()
            self.dense = layers.Dense(10)

        def call(self, images):
            return self.dense(keras.ops.reshape(images / 255, (-1, 784)))

    tiny = replace(DATA.first(7), validation=DATA.validation[:0])
    history = train(Linear(), tiny, optimizer=SGD(0.1), epochs=50)
    assert len(history.loss) == 50 and history.loss[-1] < 0.1 * history.loss[0]
    assert history.scores == {} and len(history.checkpoints) <= 20


def test_an_interrupted_run_keeps_its_model_and_history(monkeypatch, capsys):
    run = loop.Loop.run

    def run_then_interrupt(self, rows):
        run(self, rows)
        raise KeyboardInterrupt

    stopped, whole = network(), network()
    with monkeypatch.context() as patch:
        patch.setattr(loop.Loop, "run", run_then_interrupt)
        history = train(stopped, DATA, optimizer=SGD(0.1), steps=1000)
    assert history.interrupted and 0 < len(history.loss) < 1000
    assert history.checkpoints == [len(history.loss)] and "Stopped" in capsys.readouterr().out
    train(whole, DATA, optimizer=SGD(0.1), steps=len(history.loss))
    assert_same_weights(stopped, whole)


def test_a_loss_that_overflows_stops_the_run(either_path):
    sgd = SGD(1e30)
    with pytest.raises(FloatingPointError, match="learning rate is too large"):
        train(network(layers.Dense(2)), DATA, optimizer=sgd, steps=500, score_every=500)
    assert int(sgd.iterations) < 5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either epochs or steps"),
        ({"steps": 1, "epochs": 1}, "either epochs or steps"),
        ({"steps": 0}, "steps must be"),
        ({"epochs": 1.5}, "epochs must be"),
        ({"steps": 10**9}, "limit"),
        ({"steps": 1, "order": "sorted"}, "order must be"),
        ({"steps": 1, "reduction": "max"}, "reduction must be"),
        ({"steps": 1, "label_smoothing": 1}, "label_smoothing must be"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        train(network(), DATA, optimizer=SGD(0.1), **options)


def test_setups_that_would_mislead_are_refused():
    with pytest.raises(ValueError, match="one logit for each class"):
        train(network(classes=9), DATA, optimizer=SGD(0.1), steps=1)
    with pytest.raises(ValueError, match="softmax again"):
        train(
            keras.Sequential([*network().layers, layers.Softmax()]), DATA, optimizer=SGD(), steps=1
        )
    one_hot = Split(DATA.train.images, np.eye(10, dtype=int)[DATA.train.labels])
    with pytest.raises(ValueError, match="argmax"):
        train(network(), replace(DATA, train=one_hot), optimizer=SGD(0.1), steps=1)
    model, spent = network(), SGD(ramp(0.1, 2))
    train(model, DATA, optimizer=spent, steps=2)
    with pytest.raises(ValueError, match="run down to zero"):
        train(model, DATA, optimizer=spent, steps=2)
    with pytest.raises(ValueError, match="single image"):
        predict(model, DATA.train.images[0])


def test_augment_changes_what_the_model_sees(either_path):
    def blank_in_second_half(images, seed, progress):
        return images * tf.cast(progress < 0.5, "float32")

    history = train(network(), DATA, optimizer=SGD(0.0), steps=4, augment=blank_in_second_half)
    assert np.isclose(history.loss, np.log(10)).tolist() == [False, False, True, True]


def test_ramp_rises_and_falls():
    np.testing.assert_allclose(ramp(1.0, 4)(np.arange(6)), [1, 0.75, 0.5, 0.25, 0, 0])
    np.testing.assert_allclose(ramp(2.0, 4, warm_up=0.5)(np.arange(5)), [1, 2, 2, 1, 0])


def test_warp_agrees_with_numpy_and_scipy():
    images = DATA.train.images[:3].astype("float32")
    turned, moved, shrunk = warp(images, [90, 0, 0], [1, 1, 0.5], [[0, 0], [2.5, -1], [0, 0]])
    np.testing.assert_allclose(turned, np.rot90(images[0], -1), atol=0.01)
    expected = ndimage.shift(images[1], (-1, 2.5), order=1, mode="grid-constant")
    np.testing.assert_allclose(moved, expected, atol=0.01)
    halved = images[2].reshape(14, 2, 14, 2).mean(axis=(1, 3))
    np.testing.assert_allclose(shrunk, np.pad(halved, 7), atol=0.01)
