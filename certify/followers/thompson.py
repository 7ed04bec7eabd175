"""Gaussian Thompson sampling: each action draws from N(centre, scale²/N), and the largest wins."""

from math import erfc, exp, inf, log, sqrt

from numpy.random import Generator

from certify.followers.compiled import Floats, step
from certify.followers.estimates import Estimates, largest_index

_TAIL = 4.0  # standard deviations beyond which a draw is ignored: a chance of 3e-5
_STRIDE = 0.4  # of the narrowest standard deviation in play


@step
def sampled_action(estimates: Estimates, scale: float, draws: Generator) -> int:
    best, largest = 0, -inf
    for action in range(len(estimates.counts)):
        spread = scale * estimates.widths[action]
        sample = estimates.centres[action] + spread * draws.standard_normal()
        if sample > largest:
            best, largest = action, sample
    return best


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
