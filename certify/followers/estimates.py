"""What most followers remember: a count and a mean for each action."""

from math import inf, sqrt
from typing import NamedTuple

from certify.followers.compiled import Floats, Integers, step, zeros
from certify.model.instance import History


class Estimates(NamedTuple):
    counts: Integers
    sums: Floats
    lost: Floats  # Kahan's compensation: a mean's error does not grow with its count
    centres: Floats  # mean + budget/N; infinite for an action that was never played
    widths: Floats  # 1/√N
    seen: Floats  # rewards before round 1, and since; apart, as a float drops 1 beside 10¹⁸
    budget: float


def new_estimates(past: History, budget: float = 0.0) -> Estimates:
    n = len(past.counts)
    estimates = Estimates(
        zeros(n, of=int), zeros(n), zeros(n), zeros(n), zeros(n), zeros(2), budget
    )
    estimates.seen[0] = float(sum(past.counts))
    for action, (count, mean) in enumerate(zip(past.counts, past.means, strict=True)):
        estimates.counts[action], estimates.sums[action] = count, float(count * mean)
        _refresh(estimates, action)
    return estimates


@step
def _refresh(estimates: Estimates, action: int) -> None:
    count = estimates.counts[action]
    if count:
        estimates.centres[action] = (estimates.sums[action] + estimates.budget) / count
        estimates.widths[action] = 1 / sqrt(count)
    else:
        estimates.sums[action] = estimates.lost[action] = estimates.widths[action] = 0.0
        estimates.centres[action] = inf


@step
def tally(estimates: Estimates, action: int, reward: float, plays: int) -> None:
    """Remembers a reward if `plays` is 1, and forgets it if −1."""
    term = plays * reward - estimates.lost[action]
    total = estimates.sums[action] + term
    estimates.lost[action] = (total - estimates.sums[action]) - term
    estimates.sums[action] = total
    estimates.counts[action] += plays
    estimates.seen[1] += plays
    _refresh(estimates, action)


@step
def forget_all(estimates: Estimates) -> None:
    estimates.seen[0] = estimates.seen[1] = 0.0
    for action in range(len(estimates.counts)):
        estimates.counts[action] = 0
        _refresh(estimates, action)


@step
def index_of(estimates: Estimates, scale: float, action: int) -> float:
    index: float = estimates.centres[action] + scale * estimates.widths[action]
    return index


@step
def largest_index(estimates: Estimates, scale: float) -> tuple[int, float]:
    """The lowest action with the largest index, and its lead over the next."""
    best, first, second = 0, -inf, -inf
    for action in range(len(estimates.counts)):
        index = index_of(estimates, scale, action)
        second = max(second, min(first, index))
        if index > first:
            best, first = action, index
    return best, inf if first == inf else first - second


@step
def mean_of_action(estimates: Estimates, action: int) -> float:
    """As river and MABWiser have it: 0 for an action that was never played."""
    mean: float = estimates.centres[action] if estimates.counts[action] else 0.0
    return mean


@step
def greedy_action(estimates: Estimates) -> int:
    """The lowest action with the largest mean."""
    best = 0
    for action in range(1, len(estimates.counts)):
        if mean_of_action(estimates, action) > mean_of_action(estimates, best):
            best = action
    return best
