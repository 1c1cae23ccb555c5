"""Steering XLA, TensorFlow's compiler. Only speed depends on this."""

import functools
import os
import platform
from collections.abc import Callable
from pathlib import Path

import tensorflow as tf

# XLA ends the process if it meets a flag that it does not know, and another kind of computer has
# other kernels. So the flags are set only where they were measured.
MEASURED_ON = ("2.22", "Linux", "x86_64")
FLAGS = (
    # The older code generator, with one piece of work for each core, compiles in half the time.
    "--xla_backend_extra_options=xla_cpu_disable_new_fusion_emitters,"
    "xla_cpu_disable_loop_unrolling,xla_cpu_disable_slp_vectorizer",
    f"--xla_cpu_parallel_codegen_split_count={os.cpu_count() or 1}",
)
AVX512_FLAGS = (
    # Only with AVX-512 are oneDNN's products quicker than YNNPACK's. It gets nothing else: its
    # other route, "onednn_custom_call", gives wrong gradients for a product with ELU or SiLU.
    "--xla_cpu_use_onednn=true",
    "--xla_cpu_experimental_onednn_fusion_type=individual_dot",
    "--xla_cpu_experimental_ynn_fusion_type=-individual_dot",
    "--xla_cpu_prefer_vector_width=512",
)
CPU = Path("/proc/cpuinfo")


@functools.cache
def tune() -> None:
    """Give XLA these flags, unless it has the user's own. It reads them at its first compile."""
    here = (".".join(tf.__version__.split(".")[:2]), platform.system(), platform.machine())
    if here != MEASURED_ON or "XLA_FLAGS" in os.environ:
        return
    flags = FLAGS + AVX512_FLAGS if "avx512f" in CPU.read_text() else FLAGS
    os.environ["XLA_FLAGS"] = " ".join(flags)
    try:
        tf.function(lambda: 0, jit_compile=True, autograph=False)()
    finally:
        del os.environ["XLA_FLAGS"]  # or another library's XLA would meet them


def stored(x: tf.Tensor) -> tf.Tensor:
    """`x`, which XLA must now compute once and store, and not afresh inside each use of it."""
    try:
        from tensorflow.compiler.tf2xla.python import xla
        from tensorflow.python.ops.control_flow_util import GraphOrParentsInXlaContext
    except ImportError:  # they have no public names
        return x
    if not GraphOrParentsInXlaContext(tf.compat.v1.get_default_graph()):
        return x
    return tf.grad_pass_through(lambda value: xla.optimization_barrier(value)[0])(x)


@tf.custom_gradient
def slopes_stored(x: tf.Tensor) -> tuple[tf.Tensor, Callable]:
    """`x`, with its gradient `stored` instead."""
    return x, stored


def reshaped(x: tf.Tensor, shape: tuple[int, ...]) -> tf.Tensor:
    """A reshape kept apart from the work on either side, which it would slow several times over."""
    return stored(tf.reshape(stored(x), shape))
