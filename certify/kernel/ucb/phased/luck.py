"""The one event on which all noisy claims of a certificate rest.

For each action, gamblers bet that its rewards will run above their means, or below. Each bet is
fair whatever the leader does, so by Ville's inequality its wealth is unlikely ever to grow large.
While it stays small, the sum of the rewards lies on one side of a line. The bets depend on the
instance alone, so claims that use the same ones pay for them once.

With 0/1 rewards, a witness may spend part of δ on *deadlines* too (deadlines.py). The bets then
get the rest, and never less than the part that the lock-in takes for them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from operator import sub
from typing import NamedTuple

from certify.formulas.luck import coin_line, gaussian_line, line_total, mean_shift, wealth_limit
from certify.kernel.interval import REAL
from certify.kernel.require import require
from certify.kernel.ucb.phased.deadlines import chance_of_a_miss
from certify.kernel.ucb.phased.values import Deadlines
from certify.model import limits
from certify.model.instance import Instance
from certify.model.noise import Noise

ABOVE, BELOW = 1, -1
_SURE = -1  # in place of a bet: the line which says that no reward is above 1, or below 0
_ZERO, _ONE = Fraction(0), Fraction(1)


class Line(NamedTuple):
    """A bound on the sum of N rewards whose means sum to M. `per_mean` is never negative."""

    per_mean: Fraction
    per_play: Fraction
    constant: Fraction


def constant_line(total: int) -> Line:
    return Line(_ZERO, _ZERO, Fraction(total))


def bets_of(instance: Instance) -> int:
    """Each bet is half as bold as the one before, and suits four times as many plays."""
    return instance.rounds.bit_length() // 2 + 1 if instance.is_noisy else 1


def boldness(bet: int) -> Fraction:
    return Fraction(8, 2**bet)


def _shares(instance: Instance) -> list[Fraction]:
    """Each bet's share of the chance of failure. Unbounded noise can ruin an action's first few
    rewards, so the bets that suit those get more."""
    bets, is_bounded = bets_of(instance), instance.noise and instance.noise.bernoulli
    first = [] if is_bounded or bets < 3 else [Fraction(1, 3), Fraction(1, 8)]
    return first + [(_ONE - sum(first)) / (bets - len(first))] * (bets - len(first))


def kept_for_bets(noise: Noise) -> Fraction:
    """The part of δ that deadlines may not take."""
    return noise.delta / 5 if noise.bernoulli else noise.delta


class _Choice:
    """Picks the tightest of some lines at one mean. Any other would be as true."""

    def __init__(self, line: Callable[[int], Line], bets: int, side: int, mean: Fraction) -> None:
        self.line, self.bets, self.side, self.mean = cache(line), bets, side, mean
        self.last_better = cache(self._last_better)

    def _last_better(self, bet: int, other: int) -> int:
        """The most plays for which a line is no looser than one with a larger constant."""
        gap = Line(*map(sub, self.line(bet), self.line(other)))
        catches_up = self.side * (line_total(gap, self.mean, 1) - gap.constant)
        return -self.side * gap.constant // catches_up if catches_up > 0 else limits.HORIZON

    def tightest(self, plays: int, has_sure_line: bool) -> Line:
        best = bisect_left(range(self.bets - 1), plays, key=lambda k: self.last_better(k, k + 1))
        return self.line(
            _SURE if has_sure_line and plays <= self.last_better(_SURE, best) else best
        )


class Luck:
    """The lines that hold unless some bet wins, which has at most the given chance."""

    def __init__(
        self, instance: Instance, chance: Fraction, deadlines: Sequence[Deadlines] = ()
    ) -> None:
        self.noise = instance.noise if instance.is_noisy else None
        self.bets, self.deadlines = bets_of(instance), deadlines
        self.limits: list[Fraction] = [
            wealth_limit(instance.game.n, share * chance, REAL).upper for share in _shares(instance)
        ]
        self._choice = cache(
            lambda side, mean: _Choice(partial(self._line, side, mean), self.bets, side, mean)
        )

    def _line(self, side: int, mean: Fraction, bet: int) -> Line:
        if self.noise is None:
            return Line(_ONE, _ZERO, _ZERO)
        if not self.noise.bernoulli:
            stake = side * boldness(bet) / (2 * self.noise.sigma)
            return Line(*map(Fraction, gaussian_line(stake, self.noise.sigma, self.limits[bet])))
        if bet == _SURE:
            return Line(_ZERO, _ONE if side == ABOVE else _ZERO, _ZERO)
        odds = (1 + boldness(bet)) ** side
        parts = coin_line(odds, min(max(mean, _ZERO), _ONE), self.limits[bet], REAL)
        # M and N are not negative, so each coefficient can be rounded outwards by itself.
        return Line(*(part.upper if side == ABOVE else part.lower for part in parts))

    def line(self, side: int, bet: int, mean: Fraction) -> Line:
        """A bet's line on one side. It holds for all means, and is tightest at this one."""
        require(0 <= bet < self.bets, "bounds", "names a bet that does not exist")
        return self._choice(side, mean).line(bet)

    def tightest(self, side: int, mean: Fraction, plays: int) -> Line:
        return self._choice(side, mean).tightest(plays, bool(self.noise and self.noise.bernoulli))

    def least_from(self, action: int, mean: Fraction, plays: int) -> Line:
        """A line below the rewards from this play on, if every play pays at least `mean`."""
        line = self.tightest(BELOW, mean, plays)
        for deadlines in self.deadlines:
            if deadlines.action == action and deadlines.mean <= mean:
                ones = bisect_right(deadlines.plays, plays)
                line = constant_line(ones) if ones > line_total(line, mean, plays) else line
        return line

    def error(
        self, side: int, means: Sequence[Fraction], past: int, fewest: int, most: int
    ) -> Fraction:
        """The most that noise moves a mean to one side, in `past` known samples and fewest..most
        new ones whose true means lie between the given ones."""
        if most == 0:
            return _ZERO
        middle = (min(means) + max(means)) / 2
        # The shift is monotone in the mean and in the plays, so the corners bound it.
        corners = [(mean, plays) for mean in set(means) for plays in {fewest, most}]
        return min(
            Fraction(max(side * mean_shift(line, *corner, past) for corner in corners))
            for line in {self.tightest(side, middle, plays) for plays in {fewest, most}}
        )


def luck_with(instance: Instance, deadlines: Sequence[Deadlines]) -> Luck:
    """The event for the bounds: the deadlines are met, and the bets take the rest of δ."""
    claim, noise = "bounds.phased_witness.deadlines", instance.noise
    require(not deadlines or bool(noise and noise.bernoulli), claim, "need 0/1 rewards")
    require(len(deadlines) <= limits.DEADLINE_LISTS, claim, "are more than the limit")
    if noise is None:
        return Luck(instance, _ONE)
    left = noise.delta - sum(map(chance_of_a_miss, deadlines))
    require(left >= kept_for_bets(noise), claim, "are too likely to be missed")
    return Luck(instance, left, deadlines)
