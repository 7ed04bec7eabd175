"""Search one arm's pulls for a fall, in floats and in fixed memory. The kernel has the last word.

A mark remembers a pull at which a window may start, and the highest level that the mean is shown
to have reached before it. Marks at multiples of 2^j are kept for a few times 2^j pulls and are
tested 16 times in every 2^j, so a pull costs the same however long the log is.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_FLOOR
from fractions import Fraction

import numpy as np
from numba import njit
from numba.extending import register_jitable
from numpy.typing import NDArray

from certify.kernel.logs import shares
from certify.kernel.logs.values import Alarm, RewardRange, Window
from certify.kernel.markets.values import Arm
from certify.model.numbers import to_decimal

Floats = NDArray[np.float64]

_HIGH_BETS, _LOW_BETS = list(shares.BETS_ON_HIGH), list(shares.BETS_ON_LOW)
_HIGH, _LOW = (
    np.array([(bet - 1, math.log(bet), -math.log(share)) for bet, share in bets.items()], float)
    for bets in (shares.BETS_ON_HIGH, shares.BETS_ON_LOW)
)
_FROM_THE_START = -math.log(shares.HIGH_FROM_THE_START)
_HIGH_LATER = -math.log(shares.HIGH_LATER)
_LOW_LATER = -math.log(shares.LOW_LATER)
_COMPARISON = -math.log(shares.COMPARISON)
_LEAST_BET_COST = float(_HIGH[:, 2].min())
SLACK = 1e-6  # evidence to spare, so that rounding does not make the kernel refuse

_start_odds = register_jitable(shares.start_odds)
_comparison_odds = register_jitable(shares.comparison_odds)
_is_milestone = register_jitable(shares.is_milestone)

# The state is one table. These are its columns; the last four describe the best earlier window.
_PULLS, _TOTAL, _COST, _LEVEL, _FIRST, _LAST, _BET = range(7)
# These are its rows: the latest pull, the last milestones, and the marks of each power of two.
_KEPT, _MILESTONES_KEPT = 4, 8
_NOW, _MILESTONES, _MARKS = 0, 1, 1 + _MILESTONES_KEPT
_ROWS = _MARKS + 32 * _KEPT


@register_jitable  # type: ignore[untyped-decorator]
def _best_level(bets: Floats, pulls: float, total: float, cost: float) -> tuple[float, int]:
    """The level nearest to the average that some bet excludes, and that bet."""
    high = bets[0, 0] > 0
    best, best_bet = 0.0 if high else 1.0, -1
    for bet in range(len(bets)):
        level = math.expm1((total * bets[bet, 1] - cost - bets[bet, 2]) / pulls) / bets[bet, 0]
        if level > best if high else level < best:
            best, best_bet = level, bet
    return best, best_bet


@register_jitable  # type: ignore[untyped-decorator]
def _may_exclude(pulls: float, lead: float, level: float, cost: float) -> bool:
    """A quick test that a total which leads the level's by `lead` must pass: χ² bounds G."""
    return lead > 0 and lead * lead > (cost + _LEAST_BET_COST) * pulls * level * (1 - level)


@register_jitable  # type: ignore[untyped-decorator]
def _raise_level(state: Floats, skipped: float, before: float, cost: float) -> None:
    pulls, total = state[_NOW, _PULLS] - skipped, state[_NOW, _TOTAL] - before
    level, bet = _best_level(_HIGH, pulls, total, cost)
    if level > state[_NOW, _LEVEL]:
        state[_NOW, _LEVEL], state[_NOW, _BET] = level, bet
        state[_NOW, _FIRST], state[_NOW, _LAST] = skipped, state[_NOW, _PULLS]


@register_jitable  # type: ignore[untyped-decorator]
def _push(state: Floats, first_row: int, rows: int) -> None:
    for row in range(first_row + rows - 1, first_row - 1, -1):
        for column in range(state.shape[1]):
            state[row, column] = state[row - 1 if row > first_row else _NOW, column]


@njit(cache=True, error_model="numpy", _nrt=False)  # type: ignore[untyped-decorator]
def _step(state: Floats, count: int, total: float, cost: float, found: Floats) -> bool:
    """Moves on to `count` pulls that sum to `total`. If they show a fall, fills `found`."""
    changed, scale = count ^ int(state[_NOW, _PULLS]), 0
    while changed >> (scale + 1):  # the largest power of two of which a multiple was passed
        scale += 1
    state[_NOW, _PULLS], state[_NOW, _TOTAL] = count, total
    if count >> scale < 64:
        _raise_level(state, 0.0, 0.0, cost + _FROM_THE_START)
    widest = 0.0
    for row in range(_MARKS, min(_MARKS + (scale + 5) * _KEPT, _ROWS)):
        skipped, before, start_cost = state[row, _PULLS], state[row, _TOTAL], state[row, _COST]
        if not skipped:
            continue
        pulls, gained = count - skipped, total - before
        level = state[_NOW, _LEVEL]
        if _may_exclude(pulls, gained - pulls * level, level, start_cost + _HIGH_LATER):
            _raise_level(state, skipped, before, start_cost + _HIGH_LATER)
        level = state[row, _LEVEL]
        if _may_exclude(pulls, pulls * level - gained, level, start_cost + _LOW_LATER):
            lower, bet = _best_level(_LOW, pulls, gained, start_cost + _LOW_LATER)
            if level - lower > widest:
                widest = level - lower
                found[0], found[1], found[2] = state[row, _FIRST], state[row, _LAST], skipped
                found[3], found[4], found[5], found[6] = state[row, _BET], bet, lower, level
    fell = widest > 0
    if _is_milestone(count):
        strongest = cost + _COMPARISON
        for row in range(_MILESTONES, _MARKS):
            split, before = state[row, _PULLS], state[row, _TOTAL]
            if count <= 2 * split < shares.MOST_PULLS and not widest:
                gap = before / split - (total - before) / (count - split)
                strength = 2 * gap * abs(gap) * split * (count - split) / count
                strength -= math.log(_comparison_odds(int(split)))
                if strength > strongest:
                    fell, strongest = True, strength
                    found[0], found[1], found[2], found[3] = 0, split, split, -1
        _push(state, _MILESTONES, _MILESTONES_KEPT)
    state[_NOW, _COST] = cost + math.log(_start_odds(count))
    _push(state, _MARKS + scale * _KEPT, _KEPT)
    return fell


@njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def _scan(state: Floats, moments: Floats, rewards: Floats, cost: float, found: Floats) -> bool:
    total = state[_NOW, _TOTAL]
    for count in range(int(state[_NOW, _PULLS]) + 1, len(rewards) + 1):
        total += rewards[count - 1]
        is_break = count == len(rewards) or moments[count - 1] < moments[count]
        if is_break and _step(state, count, total, cost, found):
            return True
    return False


def ln_odds(chance: Fraction) -> float:
    """ln(1/chance), also for a chance that is too small for a float, with some slack."""
    return math.log(chance.denominator) - math.log(chance.numerator) + SLACK


def _short_between(low: Fraction, high: Fraction) -> Fraction:
    """A number from low to high with few digits."""
    rounded = (Fraction(to_decimal(high, digits, ROUND_FLOOR)) for digits in range(2, 20))
    return next((number for number in rounded if number >= low), high)


@dataclass(frozen=True)
class Suspicion:
    """Two windows, each from one count of the arm's pulls to another, and perhaps their bets."""

    earlier: tuple[int, int]
    later: tuple[int, int]
    bets: tuple[Fraction, Fraction] | None
    levels: tuple[float, float]  # the scaled levels that both bets exclude

    def alarm(
        self, arm: Arm, limits: RewardRange, window: Callable[[int, int, Fraction | None], Window]
    ) -> Alarm:
        """`window` counts exactly between two counts of pulls. The alarm is not yet checked."""
        high_bet, low_bet = self.bets or (None, None)
        earlier, later = window(*self.earlier, high_bet), window(*self.later, low_bet)
        level = (earlier.average + later.average) / 2
        if self.bets:
            low, high = (limits.low + Fraction(x) * (limits.high - limits.low) for x in self.levels)
            level = _short_between(low, high)
        return Alarm(arm, later.last_row, level, earlier, later, since=later)


class Search:
    """The search in one arm's pulls, which may spend this chance of a false alarm."""

    def __init__(self, chance: Fraction) -> None:
        self._cost = ln_odds(chance)
        self._state, self._found = np.zeros((_ROWS, 7)), np.zeros(7)

    def step(self, count: int, total: float) -> Suspicion | None:
        """Moves on to `count` pulls, whose scaled rewards sum to `total`."""
        fell = _step(self._state, count, total, self._cost, self._found)
        return self._suspicion() if fell else None

    def scan(self, moments: Floats, rewards: Floats) -> Suspicion | None:
        """Goes on through the arm's pulls to the next suspicion. Equal moments are one step."""
        fell = _scan(self._state, moments, rewards, self._cost, self._found)
        return self._suspicion() if fell else None

    def remembered(self) -> set[int]:
        """The counts of pulls at which a window that is yet to be suspected can start or end."""
        return set(self._state[:, [_PULLS, _FIRST, _LAST]].astype(int).ravel().tolist())

    def _suspicion(self) -> Suspicion:
        first, last, start, high_bet, low_bet = self._found[:5].astype(int).tolist()
        return Suspicion(
            (first, last),
            (start, int(self._state[_NOW, _PULLS])),
            (_HIGH_BETS[high_bet], _LOW_BETS[low_bet]) if high_bet >= 0 else None,
            (float(self._found[5]), float(self._found[6])),
        )
