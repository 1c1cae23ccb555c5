"""What the plots draw, on a wide screen, on a phone and in a script."""

import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from mnist_course import History, Score, Split, plots
from mnist_course.maths import softmax
from mnist_course.plots import answers, charts, images
from mnist_course.plots.canvas import captioned, png
from mnist_course.plots.narrow import WIDTH, narrow

PIXELS = np.random.default_rng(0).integers(0, 256, (10, 28, 28), np.uint8)
NAMES = ["T-shirt", "trouser", "pullover", "ankle boot"]
CLOTHES = Split(PIXELS[:4], np.arange(4), names=NAMES)
RUN = History(np.ones(30), [10, 30], {"validation": [Score(1, 5, 50), Score(1, 1, 50)]}, [], 10, 1)
FITTED = SimpleNamespace(  # as Keras's History has them
    history={"accuracy": [0.5, 0.9], "loss": [2, 1], "val_accuracy": [0.6, 0.8]},
    epoch=[0, 1],
    params={"steps": 40},
)


@pytest.fixture
def drawn(monkeypatch):
    """Call a plot, and return its figure and its alternative text without rendering it."""
    found = []
    for module in (answers, charts, images):
        monkeypatch.setattr(module, "show", lambda figure, _, alt: found.append((figure, alt)))
    return lambda plot, *given, **named: plot(*given, caption="", **named) or found.pop()


def test_a_script_gets_words(capsys):
    plots.bars({"a": 1}, xlabel="loss", caption="See this.")
    assert capsys.readouterr().out == "[Plot: Bar chart of loss. a: 1.] See this.\n"


def test_text_stays_text_and_on_one_line():
    markup = captioned(png(plots.canvas(height=1, width=1)[0]), '"<script>\n\nx', "<script>\n\ny")
    assert markup.count("&lt;script&gt;") == 2 and "\n" not in markup


def test_numbers_can_be_names(drawn):
    rates = [0.001, 0.1, 10]
    figure, _ = drawn(plots.bars, dict(zip(rates, [3, np.nan, 1200], strict=True)), xlabel="x")
    [axes] = figure.axes
    assert [text.get_text() for text in axes.get_yticklabels()] == ["0.001", "0.1", "10"]
    assert [bar.get_center()[1] for bar in axes.patches] == pytest.approx([0, 1, 2])
    assert [text.get_text() for text in axes.texts] == ["3", "nan", "1,200"]
    series = dict.fromkeys(rates, (1, 2))
    for _, alt in [
        drawn(plots.curves, dict.fromkeys(rates, RUN)),
        drawn(plots.lines, [0, 1], series, xlabel="x", ylabel="y"),
        drawn(plots.histograms, series, xlabel="x"),
    ]:
        assert alt.endswith("0.001, 0.1, 10.")


def test_curves_take_keras_s_history_alone_or_beside_ours(drawn):
    loss, error = drawn(plots.curves, FITTED)[0].axes
    assert (loss.get_xlabel(), loss.lines[0].get_xydata().tolist()) == ("epoch", [[1, 2], [2, 1]])
    assert [text.get_text() for text in error.get_legend().texts] == ["validation", "train"]
    assert error.lines[0].get_ydata() == pytest.approx([40, 20])
    _, error = drawn(plots.curves, {"ours": RUN, "fit": FITTED})[0].axes
    assert [list(line.get_xdata()) for line in error.lines] == [[10, 30], [40, 80]]
    with pytest.raises(TypeError, match="what `train` or `model.fit` returns"):
        plots.curves(FITTED.history, caption="")


def test_curves_cope_with_perfect_and_unscored_runs(drawn):
    perfect = replace(RUN, scores={"validation": [Score(1, 0, 5)] * 2})
    assert drawn(plots.curves, perfect)[0].axes[1].get_yscale() == "linear"
    assert len(drawn(plots.curves, {"a": RUN, "b": replace(RUN, scores={})})[0].axes) == 1


@pytest.mark.parametrize("plot", [plots.digits, plots.weights])
def test_a_picture_of_nan_leaves_the_others_as_they_were(drawn, plot):
    scales = [
        drawn(plot, pictures)[0].axes[1].images[0].get_clim()
        for pictures in (PIXELS[:2, ..., None], [np.full((28, 28), np.nan), *PIXELS[:2]])
    ]
    assert scales[0] == scales[1] and scales[0][1] > 250


def test_histograms_count_what_they_cannot_draw(drawn):
    figure, _ = drawn(plots.histograms, {"a": [1, np.nan, np.inf, 2], "b": []}, xlabel="x")
    assert figure.axes[0].get_title() == "a\n2 not finite"
    assert figure.axes[0].patches[0].get_data().values.sum() == 50


@pytest.mark.parametrize("ending", [np.array, softmax])
def test_mistakes_are_named_surest_first_from_logits_or_a_softmax(drawn, ending):
    logits = np.log([[7, 1, 1, 1], [1, 2, 6, 1], [1, 1, 7, 1], [97, 1, 1, 1]])
    figure, _ = drawn(plots.mistakes, CLOTHES, ending(logits))
    titles = [" ".join(axes.get_title().split()) for axes in figure.axes]
    assert titles == ["ankle boot → T-shirt 97%", "trouser → pullover 60%"]


def test_confusion_names_the_commonest_mix_up(drawn):
    _, alt = drawn(plots.confusion, np.array([[4], [4], [4], [9]]), np.eye(26)[[9, 9, 4, 4]])
    assert "Class 4 is taken for 9 most often, 2 times" in alt
    _, alt = drawn(plots.confusion, CLOTHES, np.eye(4)[[0, 1, 0, 3]])
    assert "Class pullover is taken for T-shirt" in alt
    with pytest.raises(ValueError, match="4 labels, but logits for 3"):
        plots.confusion(CLOTHES, np.eye(4)[:3], caption="")


@pytest.mark.parametrize("columns", [5, 7, 10])
def test_a_narrow_grid_keeps_its_reading_order(drawn, columns):
    small = narrow(drawn(plots.digits, PIXELS, range(10), columns=columns)[0])
    places = [axes.get_subplotspec() for axes in small.axes]
    assert [place.num1 for place in places] == sorted(place.num1 for place in places)
    assert places[0].get_gridspec().ncols <= 5


def test_axes_of_words_have_a_narrow_form():
    figure, (left, right) = plots.canvas(1, 2)
    left.plot(["one", "two"], [1, 2])
    right.inset_axes((0, 0, 0.5, 0.5)).plot([3, 4], ["three", "four"])
    small = narrow(figure)
    assert [label.get_text() for label in small.axes[0].get_xticklabels()] == ["one", "two"]


def test_any_layout_has_a_narrow_form():
    figure, (left, right) = plots.canvas(1, 2)
    twin = right.twinx()
    figure.colorbar(left.imshow(PIXELS[0]))
    left.inset_axes((0, 0, 0.3, 0.3))
    small = narrow(figure)
    FigureCanvasAgg(small).draw()
    boxes = [small.axes[figure.axes.index(axes)].get_position() for axes in (left, right, twin)]
    assert boxes[0].y0 > boxes[1].y1 and boxes[1].bounds == pytest.approx(boxes[2].bounds)

    figure = Figure(layout="constrained")
    figure.subplot_mosaic("aa;bc")
    assert narrow(figure).axes[0].get_subplotspec().get_geometry() == (2, 2, 0, 1)


def shared_axes(caption):
    figure, panels = plots.canvas(1, 3, sharey=True)
    for axes in panels:
        axes.set(title="A title that is much too long for the screen of a phone", xlabel="step")
    panels[0].set(ylabel="loss")
    charts.show(figure, caption, "")


LONG = "a run whose name takes a good few words to say"
PHONE = {
    "curves": (plots.curves, {f"{LONG} {i}": RUN for i in range(3)}),
    "bars": (lambda values, caption: plots.bars(values, xlabel=LONG, caption=caption), {LONG: 5}),
    "digits": (plots.digits, PIXELS, ["4 → 9\n99%"] * 10),
    "weights": (plots.weights, PIXELS, range(10)),
    "own": (shared_axes,),
}


@pytest.mark.parametrize("name", PHONE)
def test_the_narrow_form_keeps_every_word_whole_and_full_size(drawn, name):
    def words(figure):
        FigureCanvasAgg(figure).draw()
        axes = [axes for axes in figure.axes if axes.get_visible()]
        texts = [t for a in axes for t in (a.title, a.xaxis.label, a.yaxis.label, *a.texts)]
        texts += [text for legend in figure.legends for text in legend.findobj(Text)]
        return [text for text in texts if text.get_text()]

    wide, _ = drawn(*PHONE[name])
    size, small = tuple(wide.get_size_inches()), narrow(wide)
    assert small.get_figwidth() == WIDTH and tuple(wide.get_size_inches()) == size
    before, after = (
        {(re.sub(r"\s", " ", text.get_text()), text.get_size()) for text in words(figure)}
        for figure in (wide, small)
    )
    assert after == before
    boxes = [text.get_window_extent() for text in words(small)]
    assert all(box.x0 >= 0 and box.x1 <= small.bbox.x1 for box in boxes)
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
    if name == "own":
        assert [axes.get_ylabel() for axes in small.axes] == ["loss"] * 3
        assert all(axes.get_yticklabels() for axes in small.axes)
