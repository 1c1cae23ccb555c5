"""The compiler's flags, each case in a process of its own, because XLA reads them only once."""

import os
import platform
import subprocess
import sys

import pytest
import tensorflow as tf

from mnist_course.training import compiler

PROGRAM = """
import os, keras, tensorflow as tf
from mnist_course import load, train
model = keras.Sequential([keras.Input((28, 28)), keras.layers.Flatten(), keras.layers.Dense(10)])
train(model, load().first(100), optimizer=keras.optimizers.SGD(1e-6), steps=1)
square = tf.ones((64, 64))
compiled = tf.function(lambda x: x @ x, jit_compile=True).experimental_get_compiler_ir(square)
code = compiled("optimized_hlo")
print("ynn" in code, "onednn" in code, repr(os.environ.get("XLA_FLAGS")))
"""


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != compiler.MEASURED_ON[1:],
    reason="no flags are set on this kind of computer",
)
@pytest.mark.parametrize(
    ("own", "printed"), [({}, "False True None\n"), ({"XLA_FLAGS": ""}, "True False ''\n")]
)
def test_the_flags_reach_xla_and_leave_the_environment_as_it_was(own, printed):
    """This fails with a new TensorFlow: measure the flags there, and then change MEASURED_ON."""
    names = {name: value for name, value in os.environ.items() if name != "XLA_FLAGS"} | own
    run = subprocess.run([sys.executable, "-c", PROGRAM], env=names, capture_output=True, text=True)
    assert run.stdout == printed, run.stderr


@pytest.mark.parametrize(
    ("version", "machine", "compiles"),
    [("2.22.5", "x86_64", True), ("2.23.0", "x86_64", False), ("2.22.5", "aarch64", False)],
)
def test_an_xla_that_may_not_know_the_flags_never_sees_them(
    monkeypatch, version, machine, compiles
):
    seen = []
    monkeypatch.delenv("XLA_FLAGS", raising=False)
    monkeypatch.setattr(tf, "__version__", version)
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(
        tf, "function", lambda *_, **__: lambda: seen.append(os.getenv("XLA_FLAGS"))
    )
    compiler.tune.__wrapped__()
    assert seen == [" ".join(compiler.FLAGS)] * compiles
