"""The course's one look, and the way a finished plot reaches the page."""

import base64
import html
import io
from typing import Any

import matplotlib
from cycler import cycler
from IPython.display import display
from matplotlib.figure import Figure
from PIL import Image

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555"]
SIGNED = "RdBu_r"  # blue below zero, white at zero, red above
INK = "gray_r"  # 0 is paper and 255 is ink
WIDTH = 7.0
DPI = 130

matplotlib.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 10,
        "font.size": 10,
        "legend.fontsize": 9,
        "legend.frameon": False,
        "text.parse_math": False,  # a dollar sign in a label is only a dollar sign
    }
)


def canvas(
    rows: int = 1, columns: int = 1, *, height: float = 2.9, width: float = WIDTH, **options: Any
) -> tuple[Figure, Any]:
    """A figure and its axes, as from Matplotlib's `subplots`. Sizes are in inches."""
    figure = Figure(figsize=(width, height), dpi=DPI, layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def png(figure: Figure) -> bytes:
    """The figure as a PNG of 256 colours, a third the size of a full-colour one."""
    full, small = io.BytesIO(), io.BytesIO()
    figure.savefig(full, format="png", facecolor="white", pil_kwargs={"compress_level": 0})
    Image.open(full).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(small, "png")
    return small.getvalue()


def show(figure: Figure, caption: str, alt: str) -> None:
    """Display a figure. `caption` says what to see in it; `alt` says what is drawn."""
    source = base64.b64encode(png(figure)).decode()
    markup = (
        '<figure class="course-plot" style="margin:0.5em 0;max-width:700px">'
        f'<img src="data:image/png;base64,{source}" alt="{html.escape(alt)}" '
        f'width="{round(figure.get_figwidth() * 100)}" style="max-width:100%;height:auto">'
        f"<figcaption><em>{html.escape(caption)}</em></figcaption></figure>"
    )
    display({"text/html": markup, "text/plain": f"<Plot: {caption}>"}, raw=True)
