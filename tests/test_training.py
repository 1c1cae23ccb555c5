"""What `train` does with its arguments. test_training_agrees.py holds its arithmetic to Keras's."""

import inspect
import os
import re
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers
from scipy import ndimage

import mnist_course
from mnist_course import Split, evaluate, load, predict, ramp, train, warp
from mnist_course.history import Score, smooth
from mnist_course.training import acceleration, augmenting, fastpath, feeding, keeping, progress
from mnist_course.training.batches import Batches

MNIST = load()
DATA = replace(MNIST.first(200), validation=MNIST.validation[:100])
SGD = keras.optimizers.SGD


def network(*body, shape=(28, 28), classes=10, **last):
    """Most tests share this one shape, so that it is compiled once."""
    keras.utils.set_random_seed(0)
    start = [keras.Input(shape), layers.Rescaling(1 / 255)]
    return keras.Sequential([*start, *body, layers.Flatten(), layers.Dense(classes, **last)])


def losses(model=None, data=DATA, rate=0.1, **options):
    return train(model or network(), data, optimizer=SGD(rate), **options).loss


def assert_same_weights(one, other):
    for a, b in zip(one.get_weights(), other.get_weights(), strict=True):
        np.testing.assert_allclose(a, b, atol=2e-5, rtol=1e-3)


@pytest.mark.parametrize("hashed", [False, True])
def test_fast_dropout_draws_fair_fresh_and_independent_masks(hashed, monkeypatch):
    monkeypatch.setattr(fastpath, "suits_xla", lambda *_: hashed)
    keras.utils.set_random_seed(0)
    model = keras.Sequential([keras.Input((300,)), layers.Dropout(0.25)])
    first, second = (
        fastpath.forward(model, tf.ones((400, 300)), tf.constant([0.25]), False).numpy()
        for _ in range(2)
    )
    np.testing.assert_allclose(np.unique(first), [0, 4 / 3], rtol=1e-6)
    assert np.mean(first == 0) == pytest.approx(0.25, abs=0.006)
    for a, b in [(first, second), (first[1:], first[:-1]), (first[:, 1:], first[:, :-1])]:
        assert np.mean((a == 0) & (b == 0)) == pytest.approx(0.25**2, abs=0.004)


def test_one_seed_gives_one_result_and_dropout_is_on_only_in_training():
    def run(seed, rate=0.5, steps=5):
        keras.utils.set_random_seed(0)
        model = network(layers.Dropout(rate))
        history = train(model, DATA, optimizer=SGD(0.1), steps=steps, seed=seed, score_every=steps)
        assert history.scores["validation"][-1] == evaluate(model, DATA.validation)
        return history.loss

    first = run(1)
    assert np.array_equal(first, run(1))
    assert not np.allclose(first, run(2))
    assert not np.allclose(first, run(1, rate=0.1))
    assert np.array_equal(first, run(1, steps=1100)[:5])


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


def test_a_loss_that_overflows_stops_the_run():
    sgd = SGD(1e38)
    with pytest.raises(FloatingPointError, match="learning rate is too large"):
        train(network(), DATA, optimizer=sgd, steps=500, score_every=500)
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


def test_ramp_rises_and_falls():
    np.testing.assert_allclose(ramp(1.0, 4)(np.arange(6)), [1, 0.75, 0.5, 0.25, 0, 0])
    np.testing.assert_allclose(ramp(2.0, 4, warm_up=0.5)(np.arange(5)), [1, 2, 2, 1, 0])


@pytest.mark.parametrize("xla", [False, True])
def test_warp_and_its_gradient_are_the_same_in_a_graph(xla):
    def warped(images):
        with tf.GradientTape() as tape:
            tape.watch(images)
            changed = warp(images, [20, -5], [1.1, 0.8], [[1.5, 0], [0, -2]])
        return changed, tape.gradient(changed, images)

    images = tf.constant(MNIST.test.images[:2], "float32")
    in_graph = tf.function(warped, jit_compile=xla, autograph=False)(images)
    np.testing.assert_allclose(in_graph, warped(images), atol=0.01)


def test_warp_agrees_with_numpy_and_scipy():
    images = DATA.train.images[:3].astype("float32")
    turned, moved, shrunk = warp(images, [90, 0, 0], [1, 1, 0.5], [[0, 0], [2.5, -1], [0, 0]])
    np.testing.assert_allclose(turned, np.rot90(images[0], -1), atol=0.01)
    expected = ndimage.shift(images[1], (-1, 2.5), order=1, mode="grid-constant")
    np.testing.assert_allclose(moved, expected, atol=0.01)
    halved = images[2].reshape(14, 2, 14, 2).mean(axis=(1, 3))
    np.testing.assert_allclose(shrunk, np.pad(halved, 7), atol=0.01)


@pytest.mark.parametrize("order", ["shuffled", "file", "repeat"])
def test_further_calls_carry_on_through_the_data(order):
    model = network()
    parts = [losses(model, DATA.first(200), steps=n, order=order) for n in (1, 3, 1)]
    assert np.array_equal(np.concatenate(parts), losses(steps=5, order=order))


def test_other_data_starts_from_its_beginning_and_each_keeps_its_place():
    model, other = network(), replace(DATA, train=MNIST.train[200:400])
    for data, start in [(DATA, 0), (other, 0), (DATA, 100), (other, 100)]:
        expected = evaluate(model, data.train[start : start + 100]).loss
        assert losses(model, data, steps=1, order="file") == pytest.approx([expected], rel=1e-5)


def test_the_next_model_reuses_the_graph_with_its_own_weights_and_rate(monkeypatch):
    first, second = network(), network(kernel_initializer="zeros")
    losses(first, rate=ramp(0.1), steps=3)
    kept = first.get_weights()
    monkeypatch.setattr(keeping.Graph, "__init__", None)
    losses(second, rate=ramp(0.7, 50), steps=1, order="file")
    assert np.array_equal(first.get_weights()[0], kept[0])
    shares = np.bincount(DATA.train.labels[:100]) / 100
    np.testing.assert_allclose(second.get_weights()[1], 0.7 * (shares - 0.1), atol=1e-6)


def test_a_model_with_no_input_layer_is_never_given_the_weights_of_one_like_it():
    images = MNIST.test.images[: acceleration.CHUNK + 5]
    for _ in range(2):
        model = keras.Sequential([layers.Rescaling(1 / 255), layers.Flatten(), layers.Dense(10)])
        logits = predict(model, images)
        kernel, bias = model.get_weights()
        np.testing.assert_allclose(logits, images.reshape(-1, 784) / 255 @ kernel + bias, atol=1e-5)


def test_a_schedule_is_never_given_the_variable_of_one_like_it():
    def run(rate):
        schedule = keras.optimizers.schedules.ExponentialDecay(rate, 10, 0.5)
        return losses(rate=schedule, steps=3)

    expected = run(rate := tf.Variable(0.1))
    rate.assign(0.5)
    np.testing.assert_allclose(run(tf.Variable(0.1)), expected, rtol=1e-6)


def test_past_the_limit_on_compiling_the_steps_are_the_same(monkeypatch):
    def run():
        keras.utils.set_random_seed(0)
        body = layers.Conv2D(2, 4, strides=4), layers.Dropout(0.5)
        monkeypatch.setattr(acceleration, "_steps", kept := keeping.Kept())
        result = losses(network(*body, shape=(28, 28, 1)), steps=3)
        (graph,) = kept.values.values()
        return result, graph.traced.function_def.attr["_XlaMustCompile"].b

    monkeypatch.setattr(acceleration, "MOST_COMPILED", next(acceleration._compiled) + 2)
    (first, compiled), (second, compiled_too) = run(), run()
    assert compiled and not compiled_too
    np.testing.assert_allclose(first, second, rtol=1e-5)


def test_only_the_graphs_used_latest_are_kept(monkeypatch):
    monkeypatch.setattr(keeping, "MOST_KEPT", 2)
    kept = keeping.Kept()
    built = [kept.get(key, lambda n=n: n) for n, key in enumerate(["a", "b", "a", "c", "a", "b"])]
    assert built == [0, 1, 0, 3, 0, 5] and len(kept.values) == 2


def test_stop_stops_and_leaves_the_model_and_its_history_in_step(monkeypatch):
    run = keeping.Graph.__call__

    def press_stop(*arguments):
        result = run(*arguments)
        if isinstance(result, tuple):  # from steps, and not from scoring
            signal.raise_signal(signal.SIGINT)
        return result

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    stopped, whole = network(), network()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt, match="of 1,000 steps"):
        patch.setattr(keeping.Graph, "__call__", press_stop)
        losses(stopped, steps=1000)
    history = stopped.history
    assert history.interrupted and history.checkpoints == [len(history.loss)]
    assert history.scores["validation"] == [evaluate(stopped, DATA.validation)]
    both = [*history.loss, *losses(stopped, steps=3)]
    assert np.array_equal(both, losses(whole, steps=len(both)))


def test_a_ramp_takes_its_length_from_each_run():
    fitted, told, rate = network(), network(), ramp(0.5, warm_up=0.3)
    sgd = SGD(rate)
    for steps in (6, 4):
        train(fitted, DATA, optimizer=sgd, steps=steps)
        losses(told, rate=ramp(0.5, steps, warm_up=0.3), steps=steps)
        assert_same_weights(fitted, told)
    with pytest.raises(ValueError, match=re.escape("ramp(peak, steps)")):
        rate(0)


def test_a_run_may_not_outlast_its_schedule():
    cosine = keras.optimizers.schedules.CosineDecay(0.5, 2)
    for rate, options in [
        (ramp(0.5, 2), {"epochs": 2}),
        (ramp(0.5, 9), {"steps": 10}),
        (cosine, {"steps": 3}),
    ]:
        with pytest.raises(ValueError, match="run down to zero"):
            losses(rate=rate, **options)
    model, sgd = network(), SGD(ramp(0.1, 4))
    for _ in range(2):
        train(model, DATA, optimizer=sgd, steps=2)
    with pytest.raises(ValueError, match="4 that this optimiser has taken"):
        train(model, DATA, optimizer=sgd, steps=1)
    # Epochs are rounded up to whole batches, and a ramp that leaves that out is near enough.
    assert len(losses(data=DATA.first(150), rate=ramp(0.1, 4 * 150 // 100), epochs=4)) == 8


@pytest.mark.parametrize("shape", [(28, 28, 1), (784,)])
def test_a_model_may_take_its_images_in_another_shape(shape):
    model, plain = network(shape=shape), network()
    np.testing.assert_allclose(losses(model, steps=3), losses(plain, steps=3), rtol=1e-5)
    for images in (DATA.test.images[:3], DATA.test.images[:3].reshape(3, *shape)):
        np.testing.assert_allclose(predict(model, images), predict(plain, images), atol=1e-5)


@pytest.mark.parametrize("nested", [False, True])
def test_a_softmax_at_the_end_trains_and_scores_as_its_logits_do(nested):
    model, plain = network(activation=None if nested else tf.nn.softmax), network()
    if nested:
        model = keras.Sequential(
            [keras.Input((28, 28)), model, keras.Sequential([layers.Softmax()])]
        )
    np.testing.assert_allclose(losses(model, steps=4), losses(plain, steps=4), rtol=1e-5)
    ours, theirs = evaluate(model, DATA.validation), evaluate(plain, DATA.validation)
    assert ours.loss == pytest.approx(theirs.loss, rel=1e-5) and ours.misses == theirs.misses


def test_logits_that_only_happen_to_add_up_to_one_stay_logits():
    model = network(kernel_initializer="zeros", bias_initializer=keras.initializers.Constant(0.1))
    np.testing.assert_allclose(predict(model, DATA.test.images[:2]), 0.1)


def test_pixels_scaled_twice_are_refused():
    small = Split(DATA.train.images / 255, DATA.train.labels)
    pixels = keras.Input((28, 28))
    divides = keras.Model(pixels, layers.Dense(10)(layers.Flatten()(pixels / 255)))
    end = [layers.Flatten(), layers.Dense(10)]
    thresholds = keras.Sequential([pixels, layers.Rescaling(1, -127), layers.ReLU(1), *end])
    for model in (network(), divides, thresholds, keras.Sequential([pixels, network()])):
        for images in (small.images, DATA.train.images > 127, (small.images - 0.13) / 0.31):
            with pytest.raises(ValueError, match="from 0 to 255"):
                predict(model, images)
        assert predict(model, np.zeros((1, 28, 28))).shape == (1, 10)
    with pytest.raises(ValueError, match="from 0 to 255"):
        losses(data=replace(DATA, train=small), steps=1)
    with pytest.raises(ValueError, match="from 0 to 255"):
        losses(steps=1, augment=lambda images, seed, progress: images / 255)
    outside = keras.Sequential([pixels, *network().layers[1:]])
    assert evaluate(outside, small).loss == pytest.approx(evaluate(network(), DATA.train).loss)


def test_slips_are_named():
    model, used = network(), SGD(0.1)
    used.build(network().trainable_variables)
    frozen = network()
    frozen.trainable = False
    for message, slip in {
        "one logit for each class": lambda: losses(network(classes=9), steps=1),
        "labels run from": lambda: evaluate(network(classes=9), DATA.train),
        "single image": lambda: predict(model, DATA.train.images[0]),
        "one or more": lambda: evaluate(model, DATA.train[:0]),
        "data.validation": lambda: evaluate(model, DATA),
        "whole of what load": lambda: losses(data=DATA.train, steps=1),
        r"takes images of the shape \(32, 32\)": lambda: losses(network(shape=(32, 32)), steps=1),
        "other weights": lambda: train(model, DATA, optimizer=used, steps=1),
        "frozen": lambda: losses(frozen, steps=1),
        "watch must": lambda: losses(steps=1, watch={"test": DATA}),
        "three arguments": lambda: losses(steps=1, augment=lambda images: images),
        "same shape": lambda: losses(steps=1, augment=lambda images, *_: images[:, 1:]),
    }.items():
        with pytest.raises((TypeError, ValueError), match=message):
            slip()


def seen(augment, steps=6, **options):
    """With one image and no learning, the loss changes only when the augmentation does."""
    one = replace(DATA, train=DATA.train[np.zeros(100, int)])
    return losses(data=one, rate=0.0, steps=steps, augment=augment, **options)


def test_every_source_of_chance_in_augment_draws_afresh_and_repeats_with_the_seed():
    def noise(images):
        return images + np.random.normal(0, 9, images.shape).astype("float32")  # noqa: NPY002

    for make in [
        lambda: lambda images, *_: images * np.random.uniform(0.5, 1),  # noqa: NPY002
        lambda: lambda images, *_, rng=np.random.default_rng(0): images * rng.uniform(0.5, 1),  # noqa: B008
        lambda: lambda images, *_: images + tf.random.normal(images.shape, 0, 9),
        lambda: lambda images, *_: tf.numpy_function(noise, [images], "float32"),
        lambda: lambda images, seed, _: images * tf.random.stateless_uniform((), seed, 0.5, 1),
        lambda: layers.RandomRotation(0.1, seed=1),
    ]:
        first = seen(make())
        assert len(set(first)) == 6 and np.array_equal(first, seen(make()))


def test_augment_is_compiled_only_while_all_that_it_reads_stays_the_same():
    def blank_late(images, seed, progress):
        return images * tf.cast(progress < share, "float32")

    for share, blank in [(0.5, [False, False, True, True]), (0.75, [False, False, False, True])]:  # noqa: B007
        assert np.isclose(seen(blank_late, 4), np.log(10)).tolist() == blank
        assert (augmenting._fingerprint(blank_late), (100, 28, 28)) in augmenting._compiled.values


def test_progress_draws_the_curve_so_far():
    class Handle:
        def update(self, forms, raw):
            self.markup = forms["text/html"]

    display = progress.Progress(steps=6, wanted=False)
    display.handle = Handle()
    display.draw(np.array([4.0, 2.0, 1.0]), [Score(1.0, 25, 200)], " · stopped")
    markup = display.handle.markup
    assert "step 3 of 6 · loss 1 · validation 87.50%" in markup and "stopped" in markup
    # Halving the loss is always the same drop, and half of the run fills half of the width.
    assert re.search('points="(.*?)"', markup)[1] == "31,3.0 61,22.0 90,41.0"


def test_smoothing_averages_stretches_of_steps():
    steps, means = smooth(np.array([1.0, 3, 5, 7, 0, 2]), points=3)
    assert steps.tolist() == [1.5, 3.5, 5.5] and means.tolist() == [2, 6, 1]
    assert smooth(np.array([4.0]))[1].tolist() == [4] and len(smooth(np.zeros(0))[0]) == 0


def test_every_top_level_name_is_typed():
    source = Path(mnist_course.__file__).read_text(encoding="utf-8")
    typed = {name: home for home, name in re.findall(r"from \.(\w+) import (\w+) as", source)}
    assert typed == mnist_course._HOMES


@pytest.mark.parametrize("name", ["evaluate", "predict", "save", "train"])
def test_a_signature_can_be_read_without_keras_in_scope(name):
    assert next(iter(inspect.signature(getattr(mnist_course, name)).parameters)) == "model"


def test_another_backend_in_keras_json_and_a_lost_private_module_do_no_harm(tmp_path):
    (tmp_path / "keras.json").write_text('{"backend": "jax"}')
    program = """
import sys
from mnist_course import load, predict
assert "tensorflow" not in sys.modules
import keras, tensorflow.compiler.tf2xla.python as private
vars(private).pop("xla", None)
sys.modules["tensorflow.compiler.tf2xla.python.xla"] = None
from mnist_course.training.compiler import stored
model = keras.Sequential([keras.Input((784,)), keras.layers.Dense(10)])
print(predict(model, load().test.images[:2]).shape, stored(7))
"""
    names = {k: v for k, v in os.environ.items() if k != "KERAS_BACKEND"}
    names["KERAS_HOME"] = str(tmp_path)
    run = subprocess.run([sys.executable, "-c", program], env=names, capture_output=True, text=True)
    assert run.stdout == "(2, 10) 7\n", run.stderr


def test_many_images_are_predicted_by_a_graph_that_serves_the_next_model_too(monkeypatch):
    images = MNIST.test.images[: 4 * acceleration.CHUNK + 5]
    used, run = [], keeping.Graph.__call__
    monkeypatch.setattr(keeping.Graph, "__call__", lambda *a: used.append(a[0]) or run(*a))
    for start in ("glorot_uniform", "he_normal"):
        model = network(layers.Dropout(0.5), kernel_initializer=start)
        np.testing.assert_allclose(predict(model, images), model(images), atol=1e-5)
    assert len(used) == 4 and len(set(used)) == 1


def test_many_images_are_predicted_by_a_model_that_cannot_be_traced():
    doubled = layers.Lambda(lambda x: 2 * x.numpy(), output_shape=lambda shape: shape)
    model = network(layers.Conv2D(1, 14, strides=14), doubled, shape=(28, 28, 1))
    images = MNIST.test.images[: acceleration.CHUNK + 5]
    np.testing.assert_allclose(predict(model, images)[-5:], predict(model, images[-5:]), atol=1e-5)


@pytest.mark.parametrize("room", [1, 150])
def test_a_split_that_does_not_fit_the_pool_gives_the_same_steps(monkeypatch, room):
    assert len(DATA.train) > room
    whole = losses(epochs=2)
    monkeypatch.setattr(feeding, "POOL_BYTES", room * 28 * 28)
    np.testing.assert_allclose(losses(epochs=2), whole, rtol=1e-6)


def test_a_pool_takes_over_the_memory_of_a_finished_run_but_not_of_a_running_one():
    def feed(split):
        feed = feeding.Feed(split, Batches(len(split), 100, "file", 0), 2, None)
        assert np.array_equal(feed.peek(1)[0][:200], split.images.reshape(200, -1))
        return feed

    first, second = feed(DATA.train), feed(MNIST.test[:200])
    first.close()
    third = feed(MNIST.validation[:200])
    assert np.shares_memory(first.pool, third.pool)
    assert not np.shares_memory(second.pool, third.pool)
    assert not np.shares_memory(feed(DATA.train).pool, third.pool)


@pytest.mark.parametrize("dtype", ["float64", "int64"])
def test_pixels_may_be_of_any_type_and_scattered_in_memory(dtype):
    spaced = np.repeat(DATA.train.images.astype(dtype), 2, axis=2)[:, :, ::2]
    data = replace(DATA, train=Split(spaced, DATA.train.labels))
    np.testing.assert_allclose(losses(data=data, steps=3), losses(steps=3), rtol=1e-5)
