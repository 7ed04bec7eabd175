"""Gaussian Thompson sampling: each action draws from Normal(mean, scale²/N), and the largest wins.

It is close to river's `bandit.ThompsonSampling(proba.Gaussian())`, but its spread shrinks with N.
"""

from math import erfc, exp, inf, log, sqrt
from typing import NamedTuple

from certify.followers.compiled import Draws, Floats, step, zeros
from certify.followers.estimates import Estimates, largest_index, new_estimates, tally
from certify.followers.parameters import positive, sigma_of, spread_of
from certify.followers.protocol import Follower, Parameter, Setup

_TAIL = 4.0  # standard deviations beyond which a draw is ignored: a chance of 3e-5
_STRIDE = 0.4  # of the narrowest standard deviation in play


class ThompsonPlayer(NamedTuple):
    estimates: Estimates
    scale: float
    work: Floats

    def foresee(self, watched: bool) -> int:
        return likeliest_sample(self.estimates, self.scale, self.work) if watched else 0

    def draw(self, likeliest: int, draws: Draws) -> int:
        best, largest = 0, -inf
        for action in range(len(self.estimates.counts)):
            spread = self.scale * self.estimates.widths[action]
            sample = self.estimates.centres[action] + spread * draws.standard_normal()
            if sample > largest:
                best, largest = action, sample
        return best

    def learn(self, move: int, action: int, reward: float) -> None:
        tally(self.estimates, action, reward, 1)


def start(setup: Setup) -> ThompsonPlayer:
    estimates = new_estimates(setup.instance.past, setup.values.get("budget", 0.0))
    return ThompsonPlayer(estimates, setup.values["scale"], zeros(4, setup.instance.game.n))


SCALE = Parameter(
    "scale",
    "the spread of a draw after one play",
    positive(),
    lambda instance, _: max(spread_of(instance) / 2, sigma_of(instance)),
)
FOLLOWER = Follower("thompson", start, (SCALE,))


@step
def _chance_below(deviations: float) -> float:
    return 0.5 * erfc(-deviations / sqrt(2.0))


@step
def likeliest_sample(estimates: Estimates, scale: float, work: Floats) -> int:
    """The action whose draw is the largest most often. It need not have the largest mean."""
    centres, widths = estimates.centres, estimates.widths
    top, lead = largest_index(estimates, 0.0)
    if lead == inf:
        return top
    upsets = 0.0
    for action in range(len(centres)):
        if action != top:
            spread = scale * sqrt(widths[action] ** 2 + widths[top] ** 2)
            upsets += _chance_below((centres[action] - centres[top]) / spread)
    return top if upsets <= 0.5 else _likeliest_by_quadrature(estimates, scale, top, work)


@step
def _likeliest_by_quadrature(estimates: Estimates, scale: float, top: int, work: Floats) -> int:
    """Walks up the distribution Π F_k of the largest draw, and shares out each stride's mass.

    Action k's share is its part in the growth of Σ ln F_k. Levels count from the top centre,
    in units of `scale`, so that a stride is never lost to rounding.
    """
    widths, n = estimates.widths, len(estimates.widths)
    chances, logs, growth, centres = work[0], work[1], work[2], work[3]
    level = -inf
    for k in range(n):
        centres[k] = (estimates.centres[k] - estimates.centres[top]) / scale
        level = max(level, centres[k] - _TAIL * widths[k])
    below = 0.0
    for k in range(n):
        chances[k], logs[k] = 0.0, log(_chance_below((level - centres[k]) / widths[k]))
        below += logs[k]
    while True:
        narrowest = inf
        for k in range(n):
            if centres[k] + _TAIL * widths[k] > level:
                narrowest = min(narrowest, widths[k])
        if narrowest == inf:
            return top
        level += _STRIDE * narrowest
        grown = 0.0
        for k in range(n):
            deviations = (level - centres[k]) / widths[k]
            growth[k] = (log(_chance_below(deviations)) if deviations < 6 else 0.0) - logs[k]
            logs[k] += growth[k]
            grown += growth[k]
        mass = exp(below + grown) - exp(below)
        below += grown
        first, second = -1.0, -1.0
        for k in range(n):
            chances[k] += mass * growth[k] / grown
            second = max(second, min(first, chances[k]))
            if chances[k] > first:
                top, first = k, chances[k]
        if first - second > 1 - exp(below):
            return top
