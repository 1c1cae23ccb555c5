"""What a check tells the learner, and how any outcome of their code becomes that."""

import html
import re
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Literal

import numpy as np

Answer = Callable[..., Any]  # the function that a learner wrote

LOOKS = {
    "untouched": ("Not attempted yet.", "#888888"),
    "wrong": ("Not yet.", "#D55E00"),
    "right": ("Passed.", "#009E73"),
}


class Mistake(Exception):
    """Raised by a check. The message says what is wrong, and never how to write the answer."""


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of one check. Text between backticks in `message` is shown as code."""

    status: Literal["untouched", "wrong", "right"]
    message: str

    def __repr__(self) -> str:
        return f"{LOOKS[self.status][0]} {self.message}"

    def _repr_html_(self) -> str:
        heading, colour = LOOKS[self.status]
        text = re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(self.message))
        return (
            f'<div role="status" style="border-left:4px solid {colour};padding:0.4em 0.8em;'
            f'white-space:pre-line;overflow-wrap:anywhere"><strong>{heading}</strong> {text}</div>'
        )


def exercise(judge: Callable[[Answer], str]) -> Callable[[Answer], Verdict]:
    """Make a check from a function that returns a closing remark or raises `Mistake`.

    The check raises nothing but an interrupt, so no answer can stop Run All.
    """

    @wraps(judge)
    def check(answer: Answer) -> Verdict:
        if not callable(answer):
            return Verdict("wrong", "Give the check your function itself, with no `()` after it.")
        try:
            with np.errstate(all="ignore"):  # the check explains an overflow better than NumPy
                return Verdict("right", judge(answer))
        except Mistake as mistake:
            return Verdict("wrong", str(mistake))
        except Exception as error:
            # Libraries raise NotImplementedError too, but they give a reason.
            if isinstance(error, NotImplementedError) and not error.args:
                return Verdict("untouched", "Remove `raise NotImplementedError` to begin.")
            return Verdict("wrong", explain(error, answer))

    return check


def explain(error: Exception, answer: Answer) -> str:
    """An exception in words, with the line of the learner's cell that led to it."""
    cell = getattr(getattr(answer, "__code__", None), "co_filename", None)
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == cell
    ]
    reason = re.sub(r"\x1b\[\d+m", "", str(error)).strip()[:600]  # Keras colours its messages
    summary = f"{type(error).__name__}: {reason}"
    if frames:
        code = f", `{frames[-1].line}`" if frames[-1].line else "."
        return f"Your code stopped at line {frames[-1].lineno}{code}\n{summary}"
    return (
        "The check could not use your function or its result. Compare its arguments and what "
        f"it returns with the exercise.\n{summary}"
    )
