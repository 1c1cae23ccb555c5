"""A Sphinx extension that keeps widget state out of the book's pages.

Each figure's HTML form already holds its data, so the state would only double the page.
"""

from typing import Any

from myst_nb.sphinx_ import NbMetadataCollector
from sphinx.application import Sphinx


def drop_widget_state(app: Sphinx, page: str, *_: Any) -> None:
    environment: Any = app.env
    NbMetadataCollector.get_js_files(environment, page).pop("ipywidgets_state", None)


def setup(app: Sphinx) -> dict[str, bool]:
    # MyST-NB adds a page's scripts at the default priority, 500. Lower numbers run first.
    app.connect("html-page-context", drop_widget_state, priority=400)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
