"""Running each measurement in a fresh process, and saying what it ran on."""

import multiprocessing
import os
import platform
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from typing import Any, TypeVar

import cpuinfo

Result = TypeVar("Result")


def fresh(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a function in a new Python, where nothing has been traced or compiled yet."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def machine() -> str:
    return (
        f"{os.cpu_count()} cores ({cpuinfo.get_cpu_info()['brand_raw']}), {platform.system()}, "
        f"Python {platform.python_version()}, TensorFlow {version('tensorflow')}, "
        f"Keras {version('keras')}"
    )
