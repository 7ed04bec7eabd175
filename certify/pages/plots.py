"""What every plot shares: one style, names that stay text, and equal bytes for equal input."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text
from matplotlib.ticker import LogFormatter, MaxNLocator

from certify.formats.files import replacing
from certify.model.errors import InputError
from certify.model.instance import Instance
from certify.pages.words import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, RED, GREEN, ORANGE = "#0072b2", "#d55e00", "#009e73", "#e69f00"
PURPLE, SKY, GREY, INK = "#cc79a7", "#56b4e9", "#6b7280", "#1f2937"
COLOURS = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY, GREY, INK)

FLOAT_RANGE = 10**100

_UNDATED: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": {"Date": None, "Creator": None, "Format": None, "Type": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}
_CJK_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei")
_FIRST_CJK = "\u2e80"


@cache
def _style() -> dict[Any, Any]:
    installed = set(font_manager.get_font_names())
    return {
        "font.family": ["DejaVu Sans", *(f for f in _CJK_FONTS if f in installed), "sans-serif"],
        "font.size": 10,
        "text.color": INK,
        "text.usetex": False,
        "text.parse_math": True,
        "axes.prop_cycle": cycler("color", COLOURS),
        "axes.edgecolor": GREY,
        "axes.labelcolor": INK,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "axes.axisbelow": True,
        "axes.titlesize": 11,
        "axes.titlelocation": "left",
        "grid.color": "#e5e7eb",
        "xtick.color": GREY,
        "ytick.color": GREY,
        "lines.linewidth": 1.8,
        "legend.frameon": False,
        "legend.fontsize": 9,
        "savefig.dpi": 160,
        "svg.fonttype": "none",
        "svg.hashsalt": "certify",
    }


def fits_floats(instance: Instance) -> bool:
    """Whether its numbers are neither too large nor too small to draw."""
    sides = instance.game.leader, instance.game.follower
    sizes = (max(-payoffs.least(), payoffs.most()) for payoffs in sides)
    in_range = all(not size or 1 <= size * FLOAT_RANGE <= FLOAT_RANGE**2 for size in sizes)
    return in_range and max(map(abs, instance.past.means)) <= FLOAT_RANGE


def label(name: str, most: int = 40) -> str:
    """A user's text, safe for a title, an axis or a legend."""
    shown = printable(name)
    shown = shown if len(shown) <= most else shown[: most - 1] + "…"
    # A legend drops a label that starts with an underscore.
    return ("\u200b" if shown.startswith("_") else "") + shown.replace("$", r"\$")


def labels(names: Sequence[str], most: int = 24) -> list[str]:
    """Short labels for a legend. Long names that begin alike keep the part where they differ."""

    def shortened(name: str) -> str:
        rivals = [other for other in names if other != name]
        alike = max(n * any(r.startswith(name[:n]) for r in rivals) for n in range(len(name) + 1))
        if len(name) <= most or alike < most - 1:
            return name
        return name[:6] + "…" + name[min(alike - 4, len(name) - most + 7) :]

    return [label(shortened(name), most) for name in names]


def _tick_text(value: float, _: object) -> str:
    for size, suffix in ((1e9, ""), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            short = f"{value / size:g}{suffix}" if suffix else f"{value:.4g}"
            return short.replace("e+0", "e").replace("e+", "e").replace("-", "−")
    return f"{value:g}".replace("-", "−")


def round_ticks(axis: Axis, most: int, *, whole: bool = False) -> None:
    """Few and short: 200k, 1.5M, 1e18."""
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10], integer=whole))
    axis.set_major_formatter(_tick_text)


def _without_superscripts(figure: Figure) -> None:
    """A logarithmic axis writes powers of ten, whose exponents are too small to read."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), LogFormatter):
                axis.set_major_formatter(_tick_text)
                axis.set_minor_formatter("")


def styled() -> AbstractContextManager[None]:
    return matplotlib.rc_context(_style())


@contextmanager
def drawing(width: float = 7.0, height: float = 3.6) -> Iterator[Figure]:
    """An empty figure, in inches. The style holds inside the block."""
    with styled():
        yield (figure := Figure((width, height), layout="constrained"))
        _without_superscripts(figure)


def figure_bytes(figure: Figure, form: str) -> bytes:
    """`form` is png, svg or pdf."""
    texts = "".join(text.get_text() for text in figure.findobj(Text))
    # Publishers ask for TrueType (42), but the CJK fonts embed well only as Type 3.
    font_type = 3 if max(texts, default="") >= _FIRST_CJK else 42
    buffer = io.BytesIO()
    style: dict[Any, Any] = _style() | {"pdf.fonttype": font_type}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        if form == "svg":  # the viewer's fonts draw its text
            warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(buffer, format=form, metadata=_UNDATED[form])
    return buffer.getvalue()


def figure_form(path: Path) -> str:
    """Call this before long work, so that a bad name is refused at once."""
    form = path.suffix.lower().removeprefix(".")
    if form not in _UNDATED:
        raise InputError(f"{path}: a plot's name must end in .png, .svg or .pdf")
    return form


def save_figure(figure: Figure, path: Path) -> None:
    data = figure_bytes(figure, figure_form(path))
    with replacing(path) as scratch:
        scratch.write_bytes(data)
