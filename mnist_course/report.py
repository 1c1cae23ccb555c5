"""Putting measured numbers on the page, and holding them to what the course promises."""

import html
import os
from collections.abc import Mapping, Sequence
from typing import Any

from .data import Dataset
from .history import History
from .output import emit

# Set for nbval and the book build. In JupyterLab the learner is meant to change things.
STRICT = "MNIST_COURSE_STRICT"


def say(markdown: str) -> None:
    """Show a line of Markdown, so that the numbers in a sentence come from the code."""
    emit(markdown, label="Measured result", text=markdown, kind="text/markdown")


def table(rows: Sequence[Mapping[Any, object]]) -> None:
    """Show a table with one row for each dictionary. The keys are the headings."""
    headings = list(dict.fromkeys(key for row in rows for key in row))
    grid = [[str(cell) for cell in headings]]
    grid += [[str(row.get(key, "")) for key in headings] for row in rows]

    def line(tag: str, cells: list[str]) -> str:
        start = f'<{tag} style="text-align:left">'
        # A mean stays on one line with its spread.
        escaped = (html.escape(cell).replace(" ± ", "&nbsp;±&nbsp;") for cell in cells)
        return "<tr>" + "".join(f"{start}{cell}</{tag}>" for cell in escaped) + "</tr>"

    body = "".join(line("td", cells) for cells in grid[1:])
    markup = (
        '<div class="course-table" style="overflow-x:auto" tabindex="0">'
        f"<table><thead>{line('th', grid[0])}</thead><tbody>{body}</tbody></table></div>"
    )
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    text = "\n".join(
        "  ".join(map(str.ljust, cells, widths, strict=True)).rstrip() for cells in grid
    )
    emit(markup, label=f"Table: {', '.join(grid[0])}", text=text)


def results(runs: Mapping[Any, History], heading: str = "Change") -> None:
    """Show a table of named runs, with each one's final accuracy on validation."""
    table(
        [{heading: name, "Validation": f"{run.accuracy()[-1]:.2%}"} for name, run in runs.items()]
    )


def expect(data: Dataset, what: str, value: float, low: float, high: float = float("inf")) -> None:
    """Check that a result lies between `low` and `high`, as it does for the code as written.

    A result outside the band fails `pytest --nbval` and the book build; in JupyterLab it only
    gets a note. The bands are MNIST's, so nothing is checked on other data.
    """
    if not data.packaged or low <= value <= high:
        return
    band = f"at least {low:.4g}" if high == float("inf") else f"from {low:.4g} to {high:.4g}"
    message = f"{what} is {value:.4g}. The chapter as written gives {band}."
    if os.environ.get(STRICT):
        raise AssertionError(message)
    print(f"Note: {message} If you changed something, this is its effect.")
