"""The still picture that stands in for a figure where no script can run."""

import base64
import html
from typing import Any

import numpy as np

from ..plots.canvas import INK, SIGNED, canvas, png
from .widget import WEB, Widget


def mosaic(tiles: np.ndarray, across: int) -> np.ndarray:
    """Tiles (N × rows × columns) side by side in one picture, with NaN between them."""
    count, rows, columns = tiles.shape
    across = min(across, count)
    spare = ((0, -count % across), (0, 1), (0, 1))
    grid = np.pad(tiles.astype(float), spare, constant_values=np.nan)
    grid = grid.reshape(-1, across, rows + 1, columns + 1).swapaxes(1, 2)
    return grid.reshape(-1, across * (columns + 1))[:-1, :-1]


def still(panels: dict[str, np.ndarray], height: float = 2.1) -> bytes:
    """Titled panels in a row. A matrix is drawn as a picture, and a vector as class bars."""
    figure, axes = canvas(1, len(panels), height=height, width=6, squeeze=False)
    for plot, (title, values) in zip(axes[0], panels.items(), strict=True):
        plot.set_title(title, parse_math=False)
        if values.ndim == 1:
            plot.bar(range(len(values)), values)
            plot.set(xlabel="Class", xticks=range(0, len(values), -(-len(values) // 10)))
            continue
        limit = float(np.nanmax(np.abs(values.astype(float)))) or 1
        colours, low = (SIGNED, -limit) if np.nanmin(values) < 0 else (INK, 0)
        plot.imshow(values, cmap=colours, vmin=low, vmax=limit, interpolation="nearest")
        plot.set(xticks=[], yticks=[], facecolor="0.85")
        plot.spines[:].set(visible=True, color="0.8")
    return png(figure)


def still_forms(picture: bytes, alt: str, caption: str) -> tuple[str, dict[str, str]]:
    """A PNG as HTML for the book, and as a preview for the notebook."""
    source = base64.b64encode(picture).decode()
    markup = (
        f'<figure style="margin:0.5em 0"><img src="data:image/png;base64,{source}" '
        f'alt="{html.escape(alt)}" style="width:100%;max-width:640px">'
        f"<figcaption><em>{html.escape(caption)}</em></figcaption></figure>"
    )
    return markup, {"image/png": source}


def figure(script: str, data: Any, picture: bytes, *, label: str, alt: str, caption: str) -> Widget:
    """The figure that web/`script`.js draws from `data`, with `picture` as its still."""
    fallback, preview = still_forms(picture, alt, caption)
    return Widget(
        WEB / f"{script}.js",
        data,
        label=f"Interactive figure: {label}",
        fallback=fallback,
        preview=preview,
        caption=caption,
    )
