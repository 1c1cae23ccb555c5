"""Checks on the numbers that a learner types into a small figure."""

from typing import Any

import numpy as np

LARGEST = 1e6
FORMS = ("one number", "a list of numbers", "rows of numbers, all of one length")


def numbers(name: str, values: Any, axes: int) -> np.ndarray:
    """`values` as an array with that many axes, none empty, of numbers that a figure can show."""
    try:
        array = np.array(values, dtype=float)
    except TypeError, ValueError:
        raise ValueError(f"{name} must be {FORMS[axes]}.") from None
    if array.ndim != axes or not array.size:
        raise ValueError(f"{name} must be {FORMS[axes]}, but its shape is {array.shape}.")
    if not (np.abs(array) <= LARGEST).all():
        raise ValueError(f"{name} must be from -{LARGEST:,.0f} to {LARGEST:,.0f}, and not NaN.")
    return array


def learning_rate(rate: Any) -> float:
    if numbers("rate", rate, 0) <= 0:
        raise ValueError(f"rate must be above 0, not {rate}.")
    return float(rate)


def short(number: float) -> str:
    """A number for a still or its description."""
    return f"{round(number, 3) + 0:g}".replace("-", "−")
