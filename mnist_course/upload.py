"""A button that hands a learner's picture to a function. It needs a running kernel."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets

from .errors import DataError

NO_KERNEL = "Run this chapter in JupyterLab, and a button for your own picture appears here."


class Upload(ipywidgets.VBox):
    """Calls `handle(path)` with each picture chosen, and shows what it displays underneath."""

    def __init__(self, handle: Callable[[Path], object]) -> None:
        self.handle = handle
        self.button = ipywidgets.FileUpload(
            accept="image/*,.heic,.heif", description="Choose a picture", layout={"width": "14em"}
        )
        self.result = ipywidgets.Output()
        self.button.observe(self._receive, "value")
        super().__init__([self.button, self.result])

    def _receive(self, change: Any) -> None:
        for file in change.new:
            self.result.clear_output(wait=True)
            with self.result, tempfile.TemporaryDirectory() as folder:
                path = Path(folder) / "picture"
                path.write_bytes(file.content)
                try:
                    self.handle(path)
                except DataError as error:
                    print(str(error).replace(str(path), file.name))

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        return super()._repr_mimebundle_(**kwargs) | {
            "text/plain": "<Upload button>",
            "text/markdown": f"*{NO_KERNEL}*",
            "text/html": f"<p><em>{NO_KERNEL}</em></p>",
        }
