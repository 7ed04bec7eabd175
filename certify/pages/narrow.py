"""A plot laid out again for a phone, where shrinking it would leave its text unreadable."""

from copy import deepcopy
from textwrap import fill

from matplotlib.figure import Figure
from matplotlib.legend import Legend

from certify.pages.plots import styled

_INCHES = 3.4  # about 350 px on a phone, so that 9 pt is 13 px
_PANEL_INCHES = 2.3
_LETTERS = 36


def _labels(legend: Legend) -> list[str]:
    return [fill(text.get_text(), _LETTERS) for text in legend.get_texts()]


def narrowed(wide: Figure) -> Figure:
    """A copy whose panels stand in one column, under a legend that fits."""
    with styled():
        figure = deepcopy(wide)
        panels = [axes for axes in figure.axes if axes.get_subplotspec()]
        height = figure.get_figheight()
        if any(axes.get_gridspec().ncols > 1 for axes in panels):  # type: ignore[union-attr]
            column, height = figure.add_gridspec(len(panels)), _PANEL_INCHES * len(panels)
            for place, axes in enumerate(panels):
                axes.set_subplotspec(column[place])
                axes.tick_params(labelleft=True, labelbottom=True)
        for axes in panels:
            axes.set_title(fill(axes.get_title("left"), _LETTERS - 8))
            axes.set_xlabel(fill(axes.get_xlabel(), _LETTERS))
        for legend in list(figure.legends):
            labels = _labels(legend)
            columns = 2 if max(map(len, labels), default=0) <= 14 else 1
            figure.legends.remove(legend)
            handles = [handle for handle in legend.legend_handles if handle]
            figure.legend(handles, labels, loc="outside upper left", ncols=columns)
            height += 0.2 * len(labels) / columns
        figure.set_size_inches(_INCHES, height)
    return figure
