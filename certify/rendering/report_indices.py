"""The target's index and its best rival's, along the path that a certificate proves."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from certify.model.certificate import Attack, LockIn, Switch
from certify.model.instance import Instance
from certify.rendering.page import Plot
from certify.rendering.plots import BLUE, GREY, RED, drawing, label, round_ticks

_POINTS = 120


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
    c_squared = float(instance.learner.c_squared[0])
    for round_ in rounds:
        while now < round_:
            if not left:
                action, left, reward = next(coming)
            step = min(left, round_ - now)
            counts[action] += step
            sums[action] += step * reward
            now, left = now + step, left - step
        index = sums / counts + np.sqrt(c_squared * math.log(now + instance.clock_offset) / counts)
        yield round_, float(index[target]), float(np.delete(index, target).max())


def _spread(first: int, last: int) -> set[int]:
    """Rounds from first to last, closest together at the start."""
    length = max(last - first + 1, 1)
    return {first - 1 + min(round(length ** (k / _POINTS)), length) for k in range(_POINTS)} | {
        last
    }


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
    with drawing(6.4, 3.3) as figure:
        panels = figure.subplots(1, 1 + escapes, squeeze=False, width_ratios=[3, 2][: 1 + escapes])
        axes = panels[0, 0]
        rounds, own, rival = zip(*(p for p in points if p[0] <= last), strict=True)
        x, dot = np.array(rounds, float), "o" if len(rounds) == 1 else ""
        axes.plot(x, own, marker=dot, color=RED, label=f"target: {name}")
        axes.plot(x, rival, marker=dot, color=BLUE, label="best rival")
        if tau >= first:
            axes.axvspan(first, tau + 1.0, color=GREY, alpha=0.12, linewidth=0, label="honeypot")
        axes.set(xscale="log", xlabel="round", ylabel="index")
        if escapes:
            zoom = panels[0, 1]
            for sign, style in ((-1, "-"), (1, ":")):
                side = [p for p in points if p[0] in near and sign * (p[0] - escape) >= 0]
                for column, colour in ((1, RED), (2, BLUE)):
                    offsets = [float(p[0] - escape) for p in side]
                    zoom.plot(offsets, [p[column] for p in side], style, color=colour)
            zoom.axvline(0, color=GREY, linewidth=0.8)
            zoom.set_xlabel("rounds from the escape")
            round_ticks(zoom.xaxis, 3)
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
        [("round", "target_index", "best_rival_index"), *(p for p in points if p[0] <= last)],
    )
