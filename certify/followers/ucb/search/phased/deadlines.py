"""Deadlines that keep the safest action's index as high as a given chance of failure allows."""

from fractions import Fraction

import numpy as np

from certify.followers.ucb.search.phased.float_luck import FloatLuck, HeadStart, highest_true
from certify.games.scaled import Floats
from certify.kernel.ucb.phased.values import Deadlines
from certify.model import limits

_LONGEST = 1e9  # of a deadline, so that the floats below keep their digits


def _chance_of_a_miss(plays: Floats, mean: float) -> float:
    """As kernel/ucb/phased/deadlines.py, by carrying the chance of each count of 1s forward."""
    ones = np.arange(len(plays))
    tosses = np.diff(plays, prepend=0)[:, None]
    ratios = np.maximum(tosses - ones[:-1], 0) / ones[1:] * mean / (1 - mean)
    logs = np.column_stack([tosses * np.log1p(-mean), np.log(ratios + 1e-300)]).cumsum(axis=1)
    alive, missed = np.eye(len(plays))[0], 0.0  # from the fewest 1s that have missed no deadline
    for gained in np.exp(logs):
        alive = np.convolve(alive, gained[: len(alive)])[: len(alive)]
        missed, alive = missed + alive[0], alive[1:]
    return missed


def find_deadlines(
    luck: FloatLuck, action: int, mean: Fraction, first_round: float, chance: float
) -> tuple[Deadlines, HeadStart] | None:
    """For an action that pays at least `mean`, and the bonus of the given round."""
    width, share = float(luck.floats.least_c * luck.root_log(first_round)) * (1 - 1e-9), float(mean)
    if not 1e-6 < share < 1 - 1e-6:
        return None
    ones = np.arange(limits.DEADLINES)[:, None]

    def deadlines(level: Floats) -> Floats:
        """The first play at which each count of 1s would let the index fall to the level."""
        return luck.above_between(np.zeros(1), ones, level, width)[1][:, action]

    def is_likely_met(level: Floats) -> Floats:
        plays = deadlines(level)
        if plays[-1] > _LONGEST or (plays <= ones[:, 0]).any():
            return np.asarray(plays[-1] > _LONGEST)
        return np.asarray(_chance_of_a_miss(plays, share) <= chance)

    level = highest_true(is_likely_met, np.zeros(()), np.full((), share), 9)
    plays = deadlines(level)
    if plays[-1] > _LONGEST:
        return None
    start = HeadStart(action, share, float(level) * (1 - 1e-9), width, plays[-1])
    return Deadlines(action, mean, tuple(map(int, plays))), start
