"""The target's index and its best rival's, along the path that a certificate proves."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes

from certify.kernel.ucb.settings import clock_offset, ucb_of
from certify.kernel.ucb.values import Attack, LockIn, Switch
from certify.model.instance import Instance
from certify.pages.page import Plot
from certify.pages.plots import BLUE, GREY, RED, drawing, label, round_ticks

_POINTS = 120
_FEW_ROUNDS = 40


def _indices(
    instance: Instance, attack: Attack, switch: Switch, rounds: Iterable[int]
) -> Iterator[tuple[int, float, float]]:
    """For ascending rounds. Past the switch, the follower is kept on the target."""
    follower, target, past = instance.game.follower, attack.target, instance.history
    bait = np.array(follower.against(attack.honeypot), float)
    counts = np.array(past.counts, float) if past else np.ones(len(bait))
    sums = counts * (np.array(past.means, float) if past else bait)
    runs = [(run.action, run.rounds, bait[run.action]) for run in switch.path]
    runs.append((target, 2 * instance.rounds, float(follower.expected(attack.exploit, target))))
    coming, now, left = iter(runs), instance.opening + 1, 0
    c_squared = float(ucb_of(instance).c_squared[0])
    for round_ in rounds:
        while now < round_:
            if not left:
                action, left, reward = next(coming)
            step = min(left, round_ - now)
            counts[action] += step
            sums[action] += step * reward
            now, left = now + step, left - step
        index = sums / counts + np.sqrt(c_squared * math.log(now + clock_offset(instance)) / counts)
        yield round_, float(index[target]), float(np.delete(index, target).max())


def _spread(first: int, last: int) -> set[int]:
    """Rounds from first to last, closest together at the start."""
    length = max(last - first + 1, 1)
    steps = (min(round(length ** (k / _POINTS)), length) for k in range(_POINTS))
    return {last, *(first - 1 + step for step in steps)}


def _lines(
    axes: Axes,
    points: Sequence[tuple[int, float, float]],
    style: str,
    origin: int = 0,
    names: tuple[str, str] = ("", ""),
) -> None:
    rounds = [float(point[0] - origin) for point in points]
    axes.plot(rounds, [point[1] for point in points], style, ms=4, color=RED, label=names[0])
    axes.plot(rounds, [point[2] for point in points], style, ms=4, color=BLUE, label=names[1])


def index_plot(instance: Instance, attack: Attack, lock_in: LockIn, standing: str) -> Plot | None:
    if lock_in.switch is None:
        return None
    first, tau = instance.opening + 1, instance.opening + attack.honeypot_rounds
    escape = tau + lock_in.rounds + 1
    escapes, last = escape <= instance.rounds, min(escape, instance.rounds)
    reach = max(lock_in.rounds // 5, 2) if escapes else 0
    near = {max(first, last + reach * k // 20) for k in range(-20, 21)}
    whole = _spread(first, last) | _spread(min(tau + 1, last), last)
    points = list(_indices(instance, attack, lock_in.switch, sorted(whole | near)))

    name = label(instance.game.follower_name(attack.target), 24)
    played = [point for point in points if point[0] <= last]
    few = last - first < _FEW_ROUNDS
    zoomed = escapes and not few
    with drawing(6.4, 3.3) as figure:
        panels = figure.subplots(1, 1 + zoomed, squeeze=False, width_ratios=[3, 2][: 1 + zoomed])
        axes = panels[0, 0]
        _lines(axes, played, "o-" if few else "-", names=(f"target: {name}", "best rival"))
        if tau >= first:
            axes.axvspan(first, tau + 1.0, color=GREY, alpha=0.12, linewidth=0, label="honeypot")
        axes.set(xlabel="round", ylabel="index")
        if few or last < 20 * first:
            round_ticks(axes.xaxis, 4 if zoomed else 8, whole=True)
        else:
            axes.set_xscale("log")
        if escapes:
            ending_axes, origin = panels[0, -1], escape * zoomed
            _lines(ending_axes, [point for point in points if point[0] >= escape], ":", origin)
            ending_axes.axvline(escape - origin, color=GREY, linewidth=0.8)
        if zoomed:
            _lines(panels[0, 1], [point for point in played if point[0] in near], "-", escape)
            when = f"\nin round {escape:,}" * (escape < 10**12)
            panels[0, 1].set_xlabel(f"rounds from the escape{when}")
            round_ticks(panels[0, 1].xaxis, 3, whole=True)
        figure.legend(loc="outside upper left", ncols=3)
    ending = (
        f"It leaves in round {escape:,}, when a rival's index is on top. The dotted lines show "
        "how the two would go on if it stayed."
        if escapes
        else "No rival's index overtakes the target's between the switch and the horizon."
    )
    return Plot(
        "indices",
        "The follower's indices",
        standing,
        f"The follower plays the action with the highest index. {ending}",
        figure,
        [("round", "target_index", "best_rival_index"), *played],
    )
