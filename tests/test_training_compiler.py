"""The compiler's flags, each case in a process of its own, because XLA reads them only once."""

import os
import platform
import subprocess
import sys

import pytest
import tensorflow as tf

from mnist_course.training import compiler

PROGRAM = """
import os, pathlib, sys, keras, tensorflow as tf
from mnist_course import load, train
from mnist_course.training import compiler
compiler.CPU = pathlib.Path(sys.argv[1])
model = keras.Sequential([keras.Input((28, 28)), keras.layers.Flatten(), keras.layers.Dense(10)])
train(model, load().first(100), optimizer=keras.optimizers.SGD(1e-6), steps=1)
square = tf.ones((64, 64))
compiled = tf.function(lambda x: x @ x, jit_compile=True).experimental_get_compiler_ir(square)
code = compiled("optimized_hlo")
print("ynn" in code, "onednn" in code, repr(os.environ.get("XLA_FLAGS")))
"""
AVX2, AVX512 = "flags\t: fma avx2 bmi2\n", "flags\t: fma avx2 avx512f avx512dq\n"


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != compiler.MEASURED_ON[1:],
    reason="no flags are set on this kind of computer",
)
@pytest.mark.parametrize(
    ("cpu", "own", "printed"),
    [
        (AVX512, {}, "False True None\n"),
        (AVX2, {}, "True False None\n"),
        (AVX512, {"XLA_FLAGS": ""}, "True False ''\n"),
    ],
    ids=["AVX-512", "AVX2", "the user's own"],
)
def test_the_flags_reach_xla_and_leave_the_environment_as_it_was(tmp_path, cpu, own, printed):
    """This fails with a new TensorFlow: measure the flags there, and then change MEASURED_ON."""
    (tmp_path / "cpu").write_text(cpu)
    names = {name: value for name, value in os.environ.items() if name != "XLA_FLAGS"} | own
    command = [sys.executable, "-c", PROGRAM, tmp_path / "cpu"]
    run = subprocess.run(command, env=names, capture_output=True, text=True)
    assert run.stdout == printed, run.stderr


@pytest.mark.parametrize(
    ("version", "machine", "cpu", "flags"),
    [
        ("2.22.5", "x86_64", AVX2, compiler.FLAGS),
        ("2.22.5", "x86_64", AVX512, compiler.FLAGS + compiler.AVX512_FLAGS),
        ("2.23.0", "x86_64", AVX512, ()),
        ("2.22.5", "aarch64", "Features\t: fp asimd\n", ()),
    ],
    ids=["AVX2", "AVX-512", "a later TensorFlow", "ARM"],
)
def test_xla_sees_only_the_flags_measured_for_it(
    monkeypatch, tmp_path, version, machine, cpu, flags
):
    seen = []
    (tmp_path / "cpu").write_text(cpu)
    monkeypatch.delenv("XLA_FLAGS", raising=False)
    monkeypatch.setattr(compiler, "CPU", tmp_path / "cpu")
    monkeypatch.setattr(tf, "__version__", version)
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(
        tf, "function", lambda *_, **__: lambda: seen.extend(os.environ["XLA_FLAGS"].split())
    )
    compiler.tune.__wrapped__()
    assert tuple(seen) == flags
