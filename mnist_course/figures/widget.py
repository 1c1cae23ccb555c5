"""One interactive output for JupyterLab, for the built book and for previews.

JupyterLab shows the widget. The book has no kernel, so it shows an HTML form that carries the
same script and data. Previews, and browsers without JavaScript, show a still.
"""

import base64
import json
import re
import zlib
from pathlib import Path
from typing import Any

import anywidget
import numpy as np
import traitlets

WEB = Path(__file__).parent / "web"
VIEW = "application/vnd.jupyter.widget-view+json"


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def pack(array: np.ndarray, bits: int = 16) -> dict[str, Any]:
    """An array as compressed text. Bytes travel exactly; other numbers are rounded to `bits`."""
    scale = 1.0
    if array.dtype != np.uint8:
        if not np.isfinite(array).all():
            raise ValueError("Cannot draw NaN or infinity. Train again with a smaller rate.")
        scale = float(np.abs(array).max(initial=0)) / (2 ** (bits - 1) - 1) or 1.0
        array = np.round(array.astype(np.float64) / scale).astype(f"<i{bits // 8}")
    packed = base64.b64encode(zlib.compress(array.tobytes(), 1)).decode()
    return {"packed": packed, "type": array.dtype.name, "shape": array.shape, "scale": scale}


def modules(script: Path) -> dict[str, str]:
    """The source of a script and of all it imports, by file name, with imports first."""
    source = read(script)
    found: dict[str, str] = {}
    for relative in re.findall(r'from "(\.[^"]+\.js)"', source):
        found |= modules(script.parent / relative)
    return found | {script.name: source}


class Widget(anywidget.AnyWidget):
    """Runs the default export of `script`, `(root, data) => cleanup?`, in the browser.

    Args:
        script: An ES module. A stylesheet of the same name beside it is applied too.
        data: Anything JSON can hold, and NumPy arrays.
        label: A short name, for screen readers and as the output's plain text.
        fallback: HTML for a browser without JavaScript. The caller escapes it.
        preview: More forms of the output, by MIME type, for notebook previews.
        caption: Plain text to show underneath.
    """

    _esm = read(WEB / "mount.js")
    spec = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        script: Path,
        data: Any,
        *,
        label: str,
        fallback: str,
        preview: dict[str, str],
        caption: str = "",
    ) -> None:
        sheets = [WEB / "figure.css", script.with_suffix(".css")]
        spec = {
            "modules": modules(script),
            "theme": read(WEB / "theme.css"),
            "css": "".join(read(sheet) for sheet in sheets if sheet.exists()),
            "name": script.stem,
            "label": label,
            "caption": caption,
            "data": data,
        }
        # With every "<" escaped, no text in the data can close the page's <script> element.
        text = json.dumps(spec, default=pack, allow_nan=False, separators=(",", ":"))
        super().__init__(spec=text.replace("<", "\\u003c"))
        self._forms = {"text/plain": f"<{label}>", **preview}
        self._fallback = fallback

    def html(self) -> str:
        """The self-contained form, which needs neither a kernel nor a network."""
        return (
            f'<div class="course-figure">{self._fallback}'
            f'<script type="application/json">{self.spec}</script></div>'
            f'<script type="module">{self._esm}\nmountPage();</script>'
        )

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        view = {"version_major": 2, "version_minor": 1, "model_id": self.model_id}
        return {**self._forms, "text/html": self.html(), VIEW: view}, {}
