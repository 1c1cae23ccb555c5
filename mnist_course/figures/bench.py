"""The training bench: plain ipywidgets, because training needs a kernel."""

import html
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..history import History
from ..plots.canvas import COLOURS, canvas, png
from ..plots.charts import log_scale
from .stills import still_forms

Run = Callable[[int, str, float, float, float], History]

SLIDERS: dict[str, tuple[list[Any], Any]] = {
    "Width": ([8, 16, 32, 64, 128, 256, 512], 128),
    "Activation": (["sigmoid", "tanh", "relu"], "sigmoid"),
    "Initial scale": ([0.001, 0.003, 0.01, 0.03, 0.05, 0.1, 0.3, 1.0, 3.0], 1.0),
    "Learning rate": ([0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0], 0.01),
    "Dropout": ([0.0, 0.1, 0.25, 0.5, 0.75], 0.0),
}
HOW_TO_RUN = (
    "This is a picture of the bench, because training needs Python. To use it, run "
    "“jupyter lab”, open this chapter and choose Run All Cells from the Run menu."
)


class Bench(widgets.VBox):
    """Settings, a Train button, and the curves of the latest runs, by number, in `runs`."""

    def __init__(self, run: Run, caption: str) -> None:
        self.run, self.caption = run, caption
        self.runs: dict[int, tuple[str, History]] = {}
        self.settings = {
            name: widgets.SelectionSlider(
                options=options, value=value, description=name, style={"description_width": "7em"}
            )
            for name, (options, value) in SLIDERS.items()
        }
        self.train = widgets.Button(description="Train", button_style="primary")
        self.clear = widgets.Button(description="Clear")
        self.status = widgets.HTML("Choose your settings and press Train.")
        self.curves = widgets.Image(format="png", layout={"width": "100%"})
        self.train.on_click(self._train)
        self.clear.on_click(self._clear)
        wrap = {"flex_flow": "row wrap"}
        rows = [
            widgets.HBox(list(self.settings.values()), layout=wrap),
            widgets.HBox([self.train, self.clear, self.status], layout=wrap),
            self.curves,
            widgets.HTML(f"<em>{html.escape(caption)}</em>"),
        ]
        super().__init__(rows, layout={"max_width": "700px"})
        self._draw()

    def _train(self, _: widgets.Button) -> None:
        values = [slider.value for slider in self.settings.values()]
        self.train.disabled, self.status.value = True, "Training…"
        try:
            history = self.run(*values)
            name = "{} {}, scale {:g}, rate {:g}, dropout {:g}".format(*values)
            result = f"{history.accuracy()[-1]:.1%}"
            number = max(self.runs, default=0) + 1
            self.runs[number] = f"{number}. {name}: {result}", history
            self.runs.pop(number - len(COLOURS), None)
            self._draw()
            self.status.value = f"Run {number}: {result} on validation."
        except FloatingPointError:
            self.status.value = "The loss blew up. Try a smaller rate or a smaller scale."
        except Exception as error:  # JupyterLab would hide it in its log console.
            self.status.value = html.escape(f"The run failed. {type(error).__name__}: {error}")
        finally:
            self.train.disabled = False

    def _clear(self, _: widgets.Button) -> None:
        self.runs.clear()
        self.status.value = "Cleared."
        self._draw()

    def _draw(self) -> None:
        figure, (left, right) = canvas(1, 2, height=2.6 + 0.2 * len(self.runs))
        left.set(xlabel="Step", ylabel="Training loss")
        right.set(xlabel="Step", ylabel="Validation accuracy (%)")
        for number, (label, history) in self.runs.items():
            look = {"color": COLOURS[(number - 1) % len(COLOURS)]}
            look |= {"lw": "2.4"} if number == max(self.runs) else {"lw": "1.1"}
            groups = np.array_split(history.loss, min(len(history.loss), 60))
            left.plot(np.cumsum([len(g) for g in groups]), [g.mean() for g in groups], **look)
            right.plot(history.checkpoints, 100 * history.accuracy(), ".-", label=label, **look)
        if self.runs:
            log_scale(left, "y")
            figure.legend(loc="outside lower left")
        self.curves.value = png(figure)

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        markup, preview = still_forms(
            Path(__file__).with_name("bench.png").read_bytes(),
            "The bench: five sliders and a Train button, above the curves of three runs.",
            f"{self.caption} {HOW_TO_RUN}",
        )
        forms = {"text/plain": "<Training bench>", "text/html": markup, **preview}
        return super()._repr_mimebundle_(**kwargs) | forms, {}


def training_bench(
    run: Run, *, caption: str = "Each run is drawn over the earlier ones. The newest is thickest."
) -> Bench:
    """A bench that calls `run(width, activation, scale, rate, dropout)` when Train is pressed."""
    return Bench(run, caption)
