"""The plots that chapters share. Each takes a `caption` that says what to see in it."""

from .canvas import canvas, show
from .charts import bars, curves, histograms, lines
from .images import confusion, digits, mistakes, weights

__all__ = [
    "bars",
    "canvas",
    "confusion",
    "curves",
    "digits",
    "histograms",
    "lines",
    "mistakes",
    "show",
    "weights",
]
