"""A plot laid out again for a phone, so that its text keeps its size."""

import copy
import textwrap

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

WIDTH = 3.6  # inches: a phone shows about 92 pixels of each
SQUEEZE = 0.8  # how much narrower a panel may get before it moves to a new row
TILE = 0.62  # inches that a small picture needs
LETTER = 0.075  # inches that a letter of its title needs


def narrow(wide: Figure) -> Figure:
    """A copy of a figure, WIDTH across. Columns that do not fit carry on underneath."""
    # The two share their axes' units: those of an axis of words cannot be copied.
    units = [axis.get_units() for axis in wide.findobj(Axis)]
    figure = copy.deepcopy(wide, {id(unit): unit for unit in units})
    width, height = figure.get_size_inches()
    panels = [(axes, place) for axes in figure.axes if (place := axes.get_subplotspec())]
    rows, columns = panels[0][1].get_gridspec().get_geometry() if panels else (1, 1)
    pictures = all(axes.get_aspect() != "auto" for axes, _ in panels if axes.get_visible())
    needed = SQUEEZE * width / columns
    if pictures and columns > 3:
        lines = [line for axes, _ in panels for line in axes.get_title().split("\n")]
        needed = max(TILE, LETTER * max(map(len, lines)))
    blocks = -(-columns // max(1, int(WIDTH / needed)))
    grids = {place.get_gridspec() for _, place in panels}
    if len(grids) > 1 or any(place.num1 != place.num2 for _, place in panels):
        blocks = 1  # a layout of the author's own stays as it is
    across = -(-columns // blocks)

    if blocks > 1:
        grid = figure.add_gridspec(rows * blocks, across)
        leaders = {place.rowspan: axes for axes, place in panels[::-1] if place.is_first_col()}
        # Named rows are there to be compared, so they move together. Others keep reading order.
        together = any(axes.get_ylabel() for axes in leaders.values())
        for axes, place in panels:
            row, (block, column) = place.rowspan.start, divmod(place.colspan.start, across)
            top = block * rows + row if together else row * blocks + block
            axes.set_subplotspec(grid[top, column])
            if block and not column:
                _label_like(leaders.get(place.rowspan, axes), axes)
    letters = min(30, 40 // across)
    for axes, _ in panels:
        if not axes.images:  # a picture's title is short, and broken where its author wants
            axes.set_title(_wrap(axes.get_title(), letters))
        axes.xaxis.label.set_text(_wrap(axes.get_xlabel(), letters))
    for legend in list(figure.legends):
        names = [_wrap(text.get_text(), 42) for text in legend.get_texts()]
        figure.legends.remove(legend)
        handles = [handle for handle in legend.legend_handles if handle]
        figure.legend(handles, names, loc="outside lower center")
        height += 0.15 * len(names) / blocks

    # A picture keeps its shape as its panel changes width. A chart keeps its height.
    if pictures:
        height *= min(1, WIDTH / across / (width / columns)) ** 0.8
    elif blocks > 1:
        height *= 0.85
    figure.set_size_inches(WIDTH, height * blocks)
    return figure


def _label_like(leader: Axes, axes: Axes) -> None:
    """A panel that now starts a row needs the labels that it used to share."""
    axes.tick_params(labelleft=True)
    size = leader.yaxis.label.get_fontsize()
    axes.set_ylabel(axes.get_ylabel() or leader.get_ylabel(), size=size)


def _wrap(text: str, letters: int) -> str:
    return "\n".join(textwrap.fill(line, max(letters, 12)) for line in text.splitlines())
