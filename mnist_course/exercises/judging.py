"""The steps that checks share: call an answer, and compare its result with the right one."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..data import Split
from .verdict import Answer, Mistake


def require(condition: Any, message: str) -> None:
    """Stop the check with `message` unless `condition` holds."""
    if not condition:
        raise Mistake(message)


def call(answer: Answer, *arguments: Any) -> Any:
    """The answer's result. It is given copies of arrays, so it cannot spoil the check's own."""
    result = answer(
        *(np.copy(item) if isinstance(item, np.ndarray) else item for item in arguments)
    )
    require(result is not None, "Your function returned nothing. Is a `return` missing?")
    return result


def several(result: Any, *names: str) -> tuple[Any, ...]:
    """A result that should have one part for each of `names`."""
    require(
        isinstance(result, tuple | list) and len(result) == len(names),
        f"Return {len(names)} things with a comma between them: {' and '.join(names)}.",
    )
    return tuple(result)


def floats(result: Any, what: str = "Your result") -> np.ndarray:
    """A number, list, array or tensor as an array of floats."""
    try:
        return np.asarray(result, dtype=float)
    except TypeError, ValueError:
        raise Mistake(
            f"{what} is a {type(result).__name__} that is neither a number nor a grid of numbers."
        ) from None


def numbers(result: Any, shape: tuple[int, ...], what: str = "Your result") -> np.ndarray:
    """A list, array or tensor as an array of finite floats, which must have this shape."""
    values = floats(result, what)
    wanted = f"have the shape {shape}" if shape else "be a single number"
    require(values.shape == shape, f"{what} has the shape {values.shape}. It should {wanted}.")
    require(np.isfinite(values).all(), f"{what} contains NaN or infinity.")
    return values


def close(result: Any, expected: Any, tolerance: float = 1e-5) -> bool:
    """Whether two things have the same shape and, but for rounding, the same values."""
    ours, theirs = np.asarray(expected, dtype=float), floats(result)
    return ours.shape == theirs.shape and np.allclose(
        theirs, ours, rtol=tolerance, atol=tolerance / 10, equal_nan=True
    )


def compare(
    result: Any, expected: Any, case: str, slips: Mapping[str, Any], tolerance: float = 1e-5
) -> None:
    """Require the expected result, and name the slip behind a wrong one if it is a known one.

    `case` describes the input, as in "For three images". `slips` maps a message to the result
    that its slip would give.
    """
    if close(result, expected, tolerance):
        return
    for message, wrong in slips.items():
        require(not close(result, wrong, tolerance), message)
    values = numbers(result, np.shape(expected))
    if values.ndim == 0:
        raise Mistake(f"{case}, you return {values:,.10g}. It should be {expected:,.10g}.")
    raise Mistake(f"{case}, your result has the right shape but the wrong values.")


def reach(accuracy: float, goal: float, advice: str) -> str:
    """Require an accuracy on validation, and report it either way."""
    score = f"You reach {accuracy:.1%} on validation, and the goal is {100 * goal:g}%."
    require(accuracy >= goal, f"{score} {advice}")
    return score


def first_of_each(split: Split, count: int) -> Split:
    """The first `count` examples of each digit, in their order in the split."""
    rows = [np.flatnonzero(split.labels == digit)[:count] for digit in range(10)]
    return split[np.sort(np.concatenate(rows))]
