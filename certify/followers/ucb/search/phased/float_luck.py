"""The kernel's lines and forced plays in floats, for whole arrays of cases at once.

Actions lie on the last axis. Where there is a result for each line, the lines lie on the first.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from certify.followers.ucb.search.float_instance import FloatInstance
from certify.games.scaled import Floats
from certify.kernel.ucb.phased.luck import ABOVE, BELOW, bets_of, boldness

_TINY = 1e-100
_ROUNDING = 1 + 4e-16  # so that one more round counts at any horizon
Forced = Callable[[Floats, Floats | float, int], tuple[Floats, Floats]]


@dataclass(frozen=True)
class HeadStart:
    """What deadlines give: an action's index stays above `level` for `plays` plays, once the
    bonus is `width` wide and if the action pays at least `mean`."""

    action: int
    mean: float
    level: float
    width: float
    plays: float


def highest_true(
    holds: Callable[[Floats], Floats], low: Floats, high: Floats, steps: int
) -> Floats:
    """Bisects each entry between a value that holds and one that does not."""
    for _ in range(steps):
        middle = (low + high) / 2
        is_true = holds(middle)
        low, high = np.where(is_true, middle, low), np.where(is_true, high, middle)
    return low


class FloatLuck:
    def __init__(
        self, floats: FloatInstance, limit: float, head_starts: tuple[HeadStart, ...] = ()
    ) -> None:
        instance = floats.instance
        self.floats, self.limit, self.head_starts = floats, limit, head_starts
        self.is_coin = floats.has_chances
        self.rounds, self.first = float(instance.rounds), float(floats.first)
        self.past, self.past_totals = floats.past_counts, floats.past_counts * floats.past_means
        bold = np.array([float(boldness(bet)) for bet in range(bets_of(instance))])
        self.stakes = np.log1p(bold) if self.is_coin else bold / max(2 * floats.sigma, _TINY)
        self.last_width = floats.most_c * self.root_log(self.rounds)

    def root_log(self, rounds: Floats | float) -> Floats:
        return np.asarray(np.sqrt(np.log(np.maximum(rounds + float(self.floats.offset), 1))))

    def line(self, stake: Floats, mean: Floats) -> tuple[Floats, Floats, Floats]:
        """The line of a bet with this signed stake: its κ, its slope at the mean, and its η."""
        sigma = self.floats.sigma
        if not self.is_coin:
            return np.ones(1), mean + stake * sigma**2 / 2, self.limit / stake * (sigma > 0)
        gain = np.expm1(stake)
        grown = np.clip(mean, 0, 1) * gain
        return gain / (1 + grown) / stake, np.log1p(grown) / stake, self.limit / stake

    def lines(self, side: int, means: Floats, axes: int) -> tuple[Floats, Floats]:
        """The slope and the constant of every bet's line, and of the line that no reward passes."""
        stakes = side * self.stakes.reshape(-1, *[1] * axes)
        _, slopes, constants = self.line(stakes, means)
        if not self.is_coin:
            return slopes, constants
        sure = np.full_like(slopes[:1], side == ABOVE)
        return np.concatenate([sure, slopes]), np.concatenate([0 * constants[:1], constants])

    def above_between(
        self, slopes: Floats, constants: Floats, level: Floats, width: Floats | float
    ) -> tuple[Floats, Floats]:
        """The plays between which the index, with a line for its rewards, is above the level."""
        fall, height = level - slopes, self.past_totals + constants - slopes * self.past
        square = width * width + 4 * fall * height
        both = width + np.sqrt(np.maximum(square, 0)) + _TINY
        low = np.square(np.clip(-2 * height / both, 0, 1e100)) - self.past
        high = np.square(np.minimum(both / (2 * np.maximum(fall, _TINY)), 1e100)) - self.past
        return np.where(height < 0, low, -1), np.where((square > 0) | (fall <= 0), np.ceil(high), 0)

    def untouched(self, width: Floats | float) -> Floats:
        """Each action's index before its first play; without a history there is none."""
        if self.first:
            return np.full(1, np.inf)
        return np.asarray(self.floats.past_means + width / np.sqrt(self.past))

    def plays_to_fall(self, means: Floats, axes: int) -> Callable[[Floats, Floats], Floats]:
        """From a level and a width to the plays that bring each unluckiest index down to it."""
        slopes, constants = self.lines(BELOW, means, axes)

        def fewest(level: Floats, width: Floats) -> Floats:
            lows, highs = self.above_between(slopes, constants, level, width)
            plays = np.ones(highs.shape[1:])
            for start in self.head_starts:
                applies = (level <= start.level) & (width >= start.width) & (means >= start.mean)
                plays[applies & (np.arange(len(self.past)) == start.action)] = start.plays
            for low, high in zip(lows, highs, strict=True):
                np.maximum(plays, high, out=plays, where=low < plays)
            return np.where(self.untouched(width) > level, np.minimum(plays, self.rounds), 0)

        return fewest

    def forced_by(self, means: Floats, axes: int) -> Forced:
        """From levels, a first round and a number of steps to the plays before every index is down
        at the level, and the first round that has them."""
        fewest = self.plays_to_fall(means, axes)

        def forced(level: Floats, first: Floats | float, steps: int) -> tuple[Floats, Floats]:
            rounds = first + 0 * level
            for _ in range(steps):
                width = self.floats.least_c * self.root_log(np.minimum(rounds, self.rounds))
                plays = fewest(level[..., None], width[..., None])
                before, rounds = rounds, np.maximum(rounds, plays.sum(axis=-1) * _ROUNDING + 1)
                if np.all((rounds == before) | (rounds > self.rounds)):
                    break
            return plays, rounds

        return forced

    def caps(self, level: Floats, means: Floats) -> Floats:
        """The plays after which each luckiest index is down at the level for good."""
        lines = self.lines(ABOVE, means, max(level.ndim, means.ndim))
        highs = self.above_between(*lines, level, self.last_width)[1]
        return np.asarray(np.clip(highs.min(axis=0), self.first, self.rounds))

    def level_range(self, means: Floats) -> tuple[Floats, Floats]:
        """A level that every index is above, and one that no played index stays above."""
        lowest = np.minimum(means, self.floats.past_means) if self.past.any() else means
        highest = np.maximum(means, self.floats.past_means) if self.past.any() else means
        deficit = self.floats.sigma * (self.limit + 8)
        low = np.minimum(lowest.max(axis=-1), 0) if self.is_coin else lowest.max(axis=-1) - deficit
        return low - 1e-9, highest.max(axis=-1) + self.last_width + deficit

    def best_level(self, means: Floats, first_round: Floats, last_round: Floats | float) -> Floats:
        """The highest level that every index played in these rounds is shown to exceed."""
        low, high = (end + 0 * first_round for end in self.level_range(means))
        forced = self.forced_by(means, 3)
        for _ in range(5 + len(str(int(self.rounds))) // 6):
            levels = np.linspace(low, high, 17)
            fails = forced(levels, first_round, 10)[1] <= last_round
            fails[0], fails[-1] = False, True
            at = fails.argmax(axis=0)[None]
            low, high = (np.take_along_axis(levels, at + step, 0)[0] for step in (-1, 0))
        return np.asarray(low)

    def near_bet(self, share: Floats, plays: Floats) -> Floats:
        """About the best bet for so many plays at this mean."""
        of_coin = np.maximum(share * (1 - share), 1 / (4 + 4 * plays))
        variance = of_coin if self.is_coin else self.floats.sigma**2
        stake = np.sqrt(2 * self.limit / (plays * variance + _TINY))
        between = np.sqrt(self.stakes[1:] * self.stakes[:-1])
        return np.searchsorted(-between, -stake)

    def mean_needed(self, total: Floats, plays: Floats) -> Floats:
        """The least mean at which, with luck, so many plays can have rewards of this total."""
        plays = np.maximum(plays, 1e-3)
        share = total / plays
        if not self.floats.sigma:
            return share
        stake = self.stakes[self.near_bet(share, plays)]
        if not self.is_coin:
            return np.asarray(share - stake * self.floats.sigma**2 / 2 - self.limit / stake / plays)
        grown = np.expm1(np.minimum(stake * share - self.limit / plays, 20))
        return np.asarray(grown / np.expm1(stake))
