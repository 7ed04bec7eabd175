"""The plots of a game's page: the bounds, and whatever its follower adds."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN
from fractions import Fraction

from matplotlib.axes import Axes

from certify.followers.certifier import Plots, certifier_of
from certify.formats.csv_rows import Cell
from certify.kernel.game.values import Bounds, Sse
from certify.kernel.values import Certificate
from certify.model.numbers import decimal_text
from certify.model.progress import Progress
from certify.pages.page import Plot
from certify.pages.plots import BLUE, GREEN, GREY, INK, RED, drawing, fits_floats
from certify.pages.words import standing


def _marks(axes: Axes, title: str, marks: Sequence[tuple[str, Fraction, str, str]]) -> None:
    """One row per figure, since several of them are often too close to tell apart."""
    axes.axvline(float(marks[0][1]), linestyle="--", color=INK, linewidth=1)
    for row, (_, value, colour, rounding) in enumerate(marks):
        axes.plot([float(marks[0][1]), float(value)], [row, row], color=colour, alpha=0.35, lw=5)
        axes.plot([float(value)], [row], "o", color=colour, markersize=7)
        text = decimal_text(value, 6, rounding)
        axes.annotate(text, (1.02, row), xycoords=("axes fraction", "data"), va="center")
    axes.set_yticks(range(len(marks)), [mark[0] for mark in marks], color=INK)
    axes.set(ylim=(len(marks) - 0.5, -0.5), title=title)
    axes.locator_params(axis="x", nbins=4)
    axes.grid(axis="y", visible=False)


def _bounds_plot(
    rounds: int, sse: Sse, bounds: Bounds, limit: Fraction | None, standing: str
) -> Plot:
    steered = bounds.follower_under_policy
    leader = [
        ("V, commitment", sse.value, BLUE, ROUND_HALF_EVEN),
        ("floor / T", bounds.floor / rounds, GREEN, ROUND_FLOOR),
        ("ceiling / T", bounds.ceiling / rounds, RED, ROUND_CEILING),
    ]
    if limit is not None:
        leader.append(("W, the limit", limit, GREY, ROUND_HALF_EVEN))
    follower = [
        ("under commitment", bounds.follower_under_commitment / rounds, BLUE, ROUND_HALF_EVEN),
        ("steered, at most", steered.at_most / rounds, GREEN, ROUND_CEILING),
        ("always, at least", bounds.follower_at_least / rounds, RED, ROUND_FLOOR),
    ]
    with drawing(6.4, 3.6) as figure:
        top, bottom = figure.subplots(2, 1, height_ratios=[4, 3])
        _marks(top, "The leader, per round", leader)
        _marks(bottom, "The follower, per round", follower)
    data: list[Sequence[Cell]] = [("player", "figure", "per_round")]
    data += [("leader", *mark[:2]) for mark in leader]
    data += [("follower", *mark[:2]) for mark in follower]
    return Plot(
        "bounds",
        "Floor and ceiling, against V and W",
        standing,
        "The best leader's average payoff lies between the floor and the ceiling. W bounds it "
        "as the horizon grows.",
        figure,
        data,
    )


def plots_of(certificate: Certificate, progress: Progress) -> Plots:
    instance, sse, bounds = certificate.instance, certificate.sse, certificate.bounds
    if certificate.kind == "sse" or not (instance.follower and instance.horizon):
        return {}
    certifier = certifier_of(instance)
    plots = dict(certifier.plots(certificate, progress))
    if sse and bounds and fits_floats(instance):
        limit = certifier.limit(bounds)
        plots["bounds"] = _bounds_plot(instance.rounds, sse, bounds, limit, standing(instance))
    return plots
