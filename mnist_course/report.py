"""Putting measured numbers on the page, and holding them to what the course promises."""

import html
import os
from collections.abc import Mapping, Sequence

from IPython.display import display

from .data import Dataset

# Set for nbval and the book build. In JupyterLab the learner is meant to change things.
STRICT = "MNIST_COURSE_STRICT"


def say(markdown: str) -> None:
    """Show a line of Markdown, so that the numbers in a sentence come from the code."""
    # Trained numbers differ a little between CPUs, and nbval compares the plain form exactly.
    display({"text/markdown": markdown, "text/plain": "<Measured result>"}, raw=True)


def table(rows: Sequence[Mapping[str, object]]) -> None:
    """Show a table with one row for each dictionary. The keys are the headings."""
    headings = list(dict.fromkeys(key for row in rows for key in row))

    def line(tag: str, cells: Sequence[object]) -> str:
        start = f'<{tag} style="text-align:left">'
        return "<tr>" + "".join(f"{start}{html.escape(str(c))}</{tag}>" for c in cells) + "</tr>"

    body = "".join(line("td", [row.get(key, "") for key in headings]) for row in rows)
    markup = (
        '<div class="course-table" style="overflow-x:auto" tabindex="0">'
        f"<table><thead>{line('th', headings)}</thead><tbody>{body}</tbody></table></div>"
    )
    display({"text/html": markup, "text/plain": f"<Table: {', '.join(headings)}>"}, raw=True)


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
