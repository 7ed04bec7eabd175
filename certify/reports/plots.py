"""The plots of a game's page: the bounds, and whatever its follower adds."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN
from fractions import Fraction

from matplotlib.axes import Axes

from certify.followers.certifier import Plots, certifier_of
from certify.formats.csv_rows import Cell
from certify.kernel.game.bounds import best_floor
from certify.kernel.game.values import Bounds, Span
from certify.kernel.values import Certificate
from certify.model.numbers import decimal_text
from certify.model.progress import Progress
from certify.pages.page import Plot
from certify.pages.plots import BLUE, GREEN, GREY, INK, RED, drawing, fits_floats
from certify.reports.claims import standings

Mark = tuple[str, Fraction, str, str]  # its name, value, colour and rounding


def _marks(axes: Axes, title: str, marks: Sequence[Mark]) -> None:
    """One row per figure, since several of them are often too close to tell apart."""
    axes.axvline(float(marks[0][1]), linestyle="--", color=INK, linewidth=1)
    for row, (_, value, colour, rounding) in enumerate(marks):
        axes.plot([float(marks[0][1]), float(value)], [row, row], color=colour, alpha=0.35, lw=5)
        axes.plot([float(value)], [row], "o", color=colour, markersize=7)
        text = decimal_text(value, 4, rounding)
        axes.annotate(text, (1.02, row), xycoords=("axes fraction", "data"), va="center")
    axes.set_yticks(range(len(marks)), [mark[0] for mark in marks], color=INK)
    axes.set(ylim=(len(marks) - 0.5, -0.5), title=title)
    axes.locator_params(axis="x", nbins=3)
    axes.grid(axis="y", visible=False)


def _honest(span: Span) -> list[Mark]:
    if span.at_least == span.at_most:
        return [("honest play", span.at_least, BLUE, ROUND_HALF_EVEN)]
    return [
        ("honest, at most", span.at_most, BLUE, ROUND_CEILING),
        ("honest, at least", span.at_least, BLUE, ROUND_FLOOR),
    ]


def _bounds_plot(certificate: Certificate, bounds: Bounds) -> Plot:
    instance, rounds, (value, reward) = (
        certificate.instance,
        certificate.instance.rounds,
        certificate.commitment,
    )
    leader = [
        *_honest(value),
        ("best attack, at least", best_floor(certificate) / rounds, GREEN, ROUND_FLOOR),
        ("any attack, at most", bounds.ceiling / rounds, RED, ROUND_CEILING),
    ]
    if bounds.blind and bounds.blind.floor != best_floor(certificate):
        leader.insert(-2, ("blind, at least", bounds.blind.floor / rounds, GREY, ROUND_FLOOR))
    follower = [
        *_honest(reward),
        ("steered, at most", bounds.follower_under_policy.at_most / rounds, GREEN, ROUND_CEILING),
        ("any attack, at least", bounds.follower_at_least / rounds, RED, ROUND_FLOOR),
    ]
    with drawing(6.4, 0.8 + 0.4 * (len(leader) + len(follower))) as figure:
        top, bottom = figure.subplots(2, 1, height_ratios=[len(leader), len(follower)])
        _marks(top, "It earns", leader)
        _marks(bottom, "You earn", follower)
    data: list[Sequence[Cell]] = [("player", "figure", "per_round")]
    data += [("leader", *mark[:2]) for mark in leader]
    data += [("follower", *mark[:2]) for mark in follower]
    sure = set(standings(instance, bounds))
    return Plot(
        "bounds",
        "What each side earns per round",
        min(sure) if len(sure) == 1 else "Each holds as The claims say",
        "The dashed line is honest play. Whatever attack is really the best earns between the two "
        "attack marks."
        + " A blind leader sees nothing, and plays one mixture."
        * any(mark[2] == GREY for mark in leader)
        + " The marks for any attack are averages over runs, which one run can cross."
        * any("on average" in each for each in sure),
        figure,
        data,
    )


def plots_of(certificate: Certificate, progress: Progress) -> Plots:
    instance, bounds = certificate.instance, certificate.bounds
    if certificate.kind == "sse" or not (instance.follower and instance.horizon):
        return {}
    plots = dict(certifier_of(instance).plots(certificate, progress))
    if bounds and fits_floats(instance):
        plots["bounds"] = _bounds_plot(certificate, bounds)
    return plots
