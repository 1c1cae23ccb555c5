"""Running each measurement in a fresh process, and saying what it ran on."""

import multiprocessing
import os
import platform
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from typing import Any

import cpuinfo

VECTORS = {"avx512f": "AVX-512", "avx2": "AVX2"}  # widest first


def fresh[Result](function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a function in a new process, where nothing has been run, traced or compiled yet.

    On Linux that is a copy of one which has only imported TensorFlow, to save seconds each time.
    """
    context = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
    context.set_forkserver_preload(["mnist_course.training.run"])
    with ProcessPoolExecutor(1, context) as pool:
        return pool.submit(function, *arguments).result()


def machine() -> str:
    cpu = cpuinfo.get_cpu_info()
    # A virtual machine gives one name to CPUs whose vectors, and so whose speeds, differ twofold.
    vectors = [name for flag, name in VECTORS.items() if flag in cpu.get("flags", ())]
    return (
        f"{os.cpu_count()} cores ({', '.join([cpu['brand_raw'], *vectors[:1]])}), "
        f"{platform.system()}, "
        f"Python {platform.python_version()}, TensorFlow {version('tensorflow')}, "
        f"Keras {version('keras')}"
    )
