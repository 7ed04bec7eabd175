"""A sweep's plot: a curve per figure for one axis, and a phase diagram per figure for two."""

from collections.abc import Sequence
from fractions import Fraction
from math import nan
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm, Normalize, SymLogNorm
from matplotlib.ticker import MaxNLocator, NullFormatter

from certify.formats.csv_rows import Cell
from certify.lab.results import SweepTable
from certify.lab.sweep.point import SIMULATED
from certify.model.instance import Instance
from certify.model.numbers import decimal_text
from certify.pages.plots import BLUE, GREY, INK, RED, drawing, label, save_figure
from certify.pages.words import sentence_case

_TITLES = {
    "verdict": "Appendix D's verdict",
    "lock_in": "Lock-in Δ, in rounds",
    "margin": "Appendix D's margin",
    "total_at_least": "Reverting leader's least total",
    "bounds_verdict": "Can it be exploited?",
    "floor": "Floor: some leader's total",
    "ceiling": "Ceiling on any leader's total",
    "floor_gain": "Gain per round, at least",
    "ceiling_gain": "Gain per round, at most",
    "loss_at_most": "Follower's loss, at most",
    "follower_at_least": "Follower's least total",
    "total": "Leader's total",
    "gain": "Leader's gain per round",
    "loss": "Follower's loss per round",
    "follower_total": "Follower's total",
    "pathwise_bound": "T·V + Σλ·R",
    "target_frequency": "Target frequency",
    "switch_round": "Switch round",
    "escape_round": "Escape round",
    "index_gap": "Index gap at the switch",
    "trip_round": "Round of the handover",
    "gain_at_least": "Gain at least, 95% sure",
}
_AXIS_TITLES = {"noise": "noise σ", "history": "past plays of each action"}
_SIGNED = ("margin", "gain", "floor_gain", "ceiling_gain", "index_gap", "gain_at_least")
# Red is the leader's win throughout.
_VERDICTS = {
    "verdict": {"rejected": BLUE, "undecided": GREY, "accepted": RED},
    "bounds_verdict": {"no_gain": BLUE, "open": GREY, "exploitable": RED},
}
_PLAIN = {"no_gain": "no", "open": "undecided", "exploitable": "yes"}
_WIDE = 100  # positive values that differ by this factor get a logarithmic scale
_MOST_TICKS = 9


def _column(sweep: SweepTable, name: str) -> list[Cell]:
    place = sweep.columns.index(name)
    return [row[place] for row in sweep.rows]


def _number(cell: Cell) -> float:
    if cell is None or isinstance(cell, str) or not -1e300 < cell < 1e300:
        return nan
    return float(cell)


def _heights(sweep: SweepTable, column: str) -> np.ndarray:
    levels: dict[Cell, float] = {word: k for k, word in enumerate(_VERDICTS.get(column, ()))}
    return np.array([levels.get(cell, _number(cell)) for cell in _column(sweep, column)], float)


def _verdict_words(measure: str) -> list[str]:
    return [_PLAIN.get(verdict, verdict) for verdict in _VERDICTS[measure]]


def _is_wide(values: np.ndarray) -> bool:
    known = values[np.isfinite(values)]
    return bool(known.size and known.min() > 0 and known.max() >= _WIDE * known.min())


def _tick(cell: Cell) -> str:
    return decimal_text(Fraction(cell), 3) if isinstance(cell, Fraction | int) else str(cell)


def _name_axis(axes: Axes, which: str, name: str, values: Sequence[Cell] | None) -> None:
    """With `values`, the axis is a row of cells, each of which stands for one of them."""
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_label_text(_AXIS_TITLES.get(name, name.replace("_", " ")))
    if values is not None:
        places = range(0, len(values), -(-len(values) // _MOST_TICKS))
        ticks = [_tick(values[place]) for place in places]
        slanted = which == "x" and max(map(len, ticks)) * len(ticks) > 36
        upright = "right" if slanted or which == "y" else "center"
        axis.set_ticks(places, ticks, rotation=35 if slanted else 0, ha=upright)


def _curve(axes: Axes, sweep: SweepTable, measure: str) -> None:
    cells = _column(sweep, sweep.axes[0])
    places = np.array([_number(cell) for cell in cells])
    is_named = bool(np.isnan(places).any())
    places = np.arange(len(cells), dtype=float) if is_named else places
    order = np.argsort(places)
    x, y = places[order], _heights(sweep, measure)[order]
    if measure in _VERDICTS:
        for level, colour in enumerate(_VERDICTS[measure].values()):
            axes.plot(x[y == level], y[y == level], "o", color=colour, markersize=4)
        axes.set_yticks(range(3), _verdict_words(measure))
        axes.set_ylim(-0.5, 2.5)
    else:
        axes.plot(x, y, "o" if is_named else "o-", markersize=5 if is_named else 3)
        if f"{measure}_low" in sweep.columns:
            low, high = (_heights(sweep, f"{measure}_{end}")[order] for end in ("low", "high"))
            axes.vlines(x, low, high, linewidth=1)
        if measure in _SIGNED:
            axes.axhline(0, color=INK, linewidth=0.8)
        elif _is_wide(y):
            axes.set_yscale("log")
    # Every panel spans the whole axis, even where its figure is missing.
    axes.update_datalim([(x[0], 0), (x[-1], 0)], updatey=False)
    axes.autoscale_view()
    if not is_named and _is_wide(x):
        axes.set_xscale("log")
        axes.xaxis.set_minor_formatter(NullFormatter())
    elif not is_named:
        axes.xaxis.set_major_locator(MaxNLocator(5))
    _name_axis(axes, "x", sweep.axes[0], cells if is_named else None)


def _outline_gain(axes: Axes, grid: np.ndarray) -> None:
    """The phase boundary: between cells above zero and known cells that are not."""
    side = np.where(np.isnan(grid), nan, grid > 0)
    rows, columns = np.nonzero(np.abs(np.diff(side, axis=1)) == 1)
    axes.vlines(columns + 0.5, rows - 0.5, rows + 0.5, color=INK, linewidth=1.5)
    rows, columns = np.nonzero(np.abs(np.diff(side, axis=0)) == 1)
    axes.hlines(rows + 0.5, columns - 0.5, columns + 0.5, color=INK, linewidth=1.5)


def _colours(measure: str, values: np.ndarray) -> tuple[str, Normalize]:
    low, high = values.min(), values.max()
    if measure in _SIGNED and low <= 0 <= high:
        reach = max(-low, high) or 1.0
        # Small margins on either side of the boundary must not wash out beside large ones.
        if _is_wide(np.abs(values[values != 0])):
            return "RdBu_r", SymLogNorm(reach / 1000, vmin=-reach, vmax=reach)
        return "RdBu_r", Normalize(-reach, reach)
    if measure in _SIGNED:
        # White must mean zero, and not the least of the gains.
        return ("Reds", Normalize(0, high)) if low > 0 else ("Blues_r", Normalize(low, 0))
    return "viridis", (LogNorm if _is_wide(values) else Normalize)(low, high)


def _ordered(cells: list[Cell]) -> list[Cell]:
    distinct = list(dict.fromkeys(cells))
    return distinct if any(isinstance(c, str) for c in distinct) else sorted(distinct, key=_number)


def _phases(axes: Axes, sweep: SweepTable, measure: str) -> None:
    across, up = (_ordered(_column(sweep, axis)) for axis in sweep.axes)
    grid = np.full((len(up), len(across)), nan)
    rows, columns = ({cell: place for place, cell in enumerate(cells)} for cells in (up, across))
    for row, height in zip(sweep.rows, _heights(sweep, measure), strict=True):
        grid[rows[row[1]], columns[row[0]]] = height
    axes.grid(False)
    image = axes.imshow(grid, origin="lower", aspect="auto", interpolation="nearest")
    if measure in _VERDICTS:
        words = _VERDICTS[measure]
        image.set(cmap=ListedColormap(list(words.values())), norm=Normalize(-0.5, 2.5))
        axes.figure.colorbar(image, ax=axes).set_ticks(range(3), labels=_verdict_words(measure))
    elif np.isfinite(grid).any():
        shades, norm = _colours(measure, grid[np.isfinite(grid)])
        image.set(cmap=shades, norm=norm)
        axes.figure.colorbar(image, ax=axes)
        if measure in _SIGNED:
            _outline_gain(axes, grid)
    # Hatching shows through where there is no figure; white would read as zero.
    axes.patch.set(hatch="///", edgecolor="#d1d5db")
    _name_axis(axes, "x", sweep.axes[0], across)
    _name_axis(axes, "y", sweep.axes[1], up)


def _panel_title(sweep: SweepTable, measure: str, instance: Instance) -> str:
    """In the owner's words."""
    role, mark, rest = _TITLES[measure].partition("'s ")
    name = {"Leader": instance.leader_name, "Follower": instance.follower_name}.get(role)
    title = (label(sentence_case(name), 16) if name else role) + mark + rest
    standing = "simulated" if measure in SIMULATED else "certified"
    return f"{title} ({standing})" + "\non average over runs" * (measure in sweep.averaged)


def save_sweep_plot(sweep: SweepTable, instance: Instance, path: Path) -> None:
    columns = min(2, len(sweep.measures))
    rows = -(-len(sweep.measures) // columns)
    with drawing(1 + 4.8 * columns, 0.4 + 3.2 * rows) as figure:
        if sweep.title:
            figure.suptitle(label(sweep.title, 15 + 45 * columns))
        for place, measure in enumerate(sweep.measures, 1):
            axes = figure.add_subplot(rows, columns, place)
            (_curve if len(sweep.axes) == 1 else _phases)(axes, sweep, measure)
            axes.set_title(_panel_title(sweep, measure, instance))
            if np.isnan(_heights(sweep, measure)).all():
                axes.text(0.5, 0.5, "none at any point", ha="center", transform=axes.transAxes)
                if len(sweep.axes) == 1:
                    axes.set_yticks([])
        save_figure(figure, path)
