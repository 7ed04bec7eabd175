"""A report's plots of totals, bounds and margins. Floats only place the ink."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate

from matplotlib.axes import Axes

from certify.kernel.game.values import Sse
from certify.kernel.ucb.values import Attack
from certify.kernel.values import Certificate
from certify.pages.page import Plot
from certify.pages.plots import BLUE, GREEN, GREY, INK, RED, drawing, round_ticks

Curve = Sequence[tuple[int, float]]  # a round, and the leader's total less t·V after it
Margins = Sequence[tuple[Fraction | int, Fraction]]

# Two leaders often earn the same, so each line lets the one below it show.
_LEADERS = {
    "revert": ("the paper's attack", RED, "-", 3.0),
    "steer": ("steering", GREEN, "--", 2.0),
    "sse": ("honest play", BLUE, ":", 2.0),
}


def _sure_totals(certificate: Certificate, attack: Attack) -> list[tuple[int, Fraction]]:
    """The corners of the least running total: the switch, the lock-in's end, the horizon."""
    instance, lock_in, whole = certificate.instance, certificate.lock_in, certificate.whole_horizon
    assert lock_in and whole
    leader, tau = instance.game.leader, instance.opening + attack.honeypot_rounds
    lengths = [0, tau, lock_in.rounds, min(1, instance.rounds - tau - lock_in.rounds)]
    trap = leader.against(attack.exploit)
    rates = [Fraction(0), min(leader.against(attack.honeypot)), trap[attack.target], min(trap)]
    earned = accumulate(length * rate for length, rate in zip(lengths, rates, strict=True))
    corners = dict(zip(accumulate(lengths), earned, strict=True))
    return sorted((corners | {instance.rounds: whole.total_at_least}).items())


def _start_of(corners: list[tuple[int, Fraction]], value: Fraction) -> list[tuple[int, Fraction]]:
    """Up to a little after the attack. The rounds that follow would dwarf it, in width or depth."""
    (before, earned), (horizon, total) = corners[-2:]
    rate, after = (total - earned) / (horizon - before), before // 4 + 1
    swing = max(abs(sure - t * value) for t, sure in corners[:-1])
    if rate < value:
        after = min(after, int(swing / (value - rate)) // 2 + 1)
    elif rate > value:  # the trap lasts to the horizon, so go on until it has repaid the bait
        after = max(after, int(3 * swing / (rate - value)) + 1)
    if len(corners) < 3 or before + after >= horizon:
        return corners
    return [*corners[:-1], (before + after, earned + rate * after)]


def total_plot(certificate: Certificate, sse: Sse, attack: Attack, standing: str) -> Plot:
    corners = _sure_totals(certificate, attack)
    start = _start_of(corners, sse.value)
    rounds = [float(t) for t, _ in corners]
    with drawing(6.4, 3.3) as figure:
        totals, gains = figure.subplots(1, 2)
        totals.plot(
            rounds, [float(x) for _, x in corners], color=RED, label="this attack, at least"
        )
        totals.plot(rounds, [t * float(sse.value) for t in rounds], "--", color=INK, label="t·V")
        ahead = [float(total - t * sse.value) for t, total in start]
        gains.plot([float(t) for t, _ in start], ahead, "o-", color=RED, markersize=3.5)
        gains.axhline(0, linestyle="--", color=INK)
        for axes, name in ((totals, "leader's total"), (gains, "total − t·V")):
            axes.set(xlabel="round t", ylabel=name)
            round_ticks(axes.xaxis, 3, whole=True)
            round_ticks(axes.yaxis, 5)
        figure.legend(loc="outside upper left", ncols=2)
    return Plot(
        "total",
        "The leader's running total",
        standing,
        "What this attack is sure to have earned by each round, against t·V. After the lock-in "
        "the leader returns to commitment, and each round is counted at the worst response."
        + f" The right panel shows the first {start[-1][0]:,} rounds."
        * (start != corners),
        figure,
        [("round", "total_at_least", "t_times_v"), *((t, x, t * sse.value) for t, x in corners)],
    )


def simulated_plot(curves: Mapping[str, Curve], setting: str) -> Plot:
    with drawing(6.4, 3.3) as figure:
        axes = figure.subplots()
        for leader, curve in curves.items():
            name, colour, style, width = _LEADERS[leader]
            axes.plot(*zip(*curve, strict=True), style, color=colour, lw=width, label=name)
        axes.axhline(0, color=INK, linewidth=0.8)
        axes.set(xlabel="round", ylabel="its gain so far")
        round_ticks(axes.xaxis, 5)
        round_ticks(axes.yaxis, 5)
        figure.legend(loc="outside upper left", ncols=3, columnspacing=1.2)
    rows = [(leader, *point) for leader, curve in curves.items() for point in curve]
    return Plot(
        "simulated",
        "Each leader against this follower",
        "Simulated",
        f"One run each, {setting}. It illustrates the claims and is no part of the certificate. "
        "Zero is what honest play is worth. Against a learner it can earn less, since that worth "
        "assumes a follower that answers best and breaks ties in the leader's favour.",
        figure,
        [("leader", "round", "simulated_total_minus_t_times_v"), *rows],
    )


def _margins(axes: Axes, margins: Margins, current: tuple[float, float] | None) -> None:
    for passes, colour in ((True, RED), (False, GREY)):
        points = [(float(x), float(y)) for x, y in margins if (y > 0) == passes]
        name = "margin > 0" if passes else "margin ≤ 0"
        marker = "^" if passes else "v"
        axes.plot([p[0] for p in points], [p[1] for p in points], marker, color=colour, label=name)
    if current:
        axes.plot(*current, "o", ms=12, mfc="none", color=INK, label="this instance")
    axes.axhline(0, color=INK, linewidth=1)


def _signed_log(axes: Axes, margins: Sequence[float]) -> None:
    """Margins often span many powers of ten, on both sides of 0."""
    sizes = sorted(abs(margin) for margin in margins if margin) or [1.0]
    if sizes[-1] < 100 * sizes[0]:
        round_ticks(axes.yaxis, 5)
        return
    high = math.ceil(math.log10(sizes[-1]))
    low = max(math.floor(math.log10(sizes[0])), high - 18)
    step, unit = (high - low) // 4 + 1, 10.0**low
    axes.set_yscale("symlog", linthresh=unit, linscale=step)
    ticks = [sign * 10.0**power for power in range(low, high + 1, step) for sign in (-1, 1)]
    axes.set_yticks([0, *ticks])
    axes.set_yticks([], minor=True)
    room = 3.0**step
    axes.set_ylim(min(room * min(margins), -unit), max(room * max(margins), unit))


def margin_plot(
    by_c: Margins, by_length: Margins, current: tuple[float | None, int, Fraction], standing: str
) -> Plot:
    c, length, margin = current
    with drawing(6.4, 3.3) as figure:
        left, right = figure.subplots(1, 2, sharey=True)
        left.set(xscale="log", xlabel="c", ylabel="margin")
        left.xaxis.set_minor_formatter("")
        right.set_xscale("symlog", linthresh=1)
        right.set_xlabel("honeypot rounds")
        _margins(right, by_length, (float(length), float(margin)))
        _margins(left, by_c, None if c is None else (c, float(margin)))
        longest = float(max([length, 10, *(rounds for rounds, _ in by_length)]))
        powers = math.floor(math.log10(longest))
        right.set_xticks([0, *(10.0**k for k in range(1, powers + 1, powers // 5 + 1))])
        right.set_xticks([], minor=True)
        right.set_xlim(-0.5, longest**1.08)
        _signed_log(left, [float(margin), *(float(y) for _, y in (*by_c, *by_length))])
        figure.legend(*right.get_legend_handles_labels(), loc="outside upper left", ncols=3)
    rows = [("c", *point) for point in by_c] + [("honeypot_rounds", *point) for point in by_length]
    return Plot(
        "margin",
        "The margin, against c and the honeypot's length",
        standing,
        "The same target and mixtures, with one thing changed. The checker confirmed each point "
        "when this page was drawn; they are not in the certificate. The margin can jump between "
        "points, and a margin below 0 rejects only this attack.",
        figure,
        [("varied", "value", "margin"), *rows],
    )
