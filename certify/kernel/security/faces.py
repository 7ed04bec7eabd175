"""The chances of cover at which a target can be the attacker's best response.

If target j is one, no rival pays more than j does. A rival that covering makes poorer then needs
some cover, and there are only so many resources. One that covering makes richer needs some chance
of being left, and only so many targets are left. The needs of any set of rivals are linear in j's
own chance, so each set cuts off one end of its range. A *level* names the set of the rivals that
can pay more than that level. With payoff ranges, j has its high ends and the rivals their low ends.
"""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate
from math import floor

from certify.formulas.coverage import spare
from certify.kernel.game.values import Span
from certify.kernel.require import require
from certify.kernel.security.values import Levels
from certify.model.coverage import CoverageGame, Covered

ANY_CHANCE = Span(Fraction(0), Fraction(1))
_MOST_LEVELS = 2  # one for each end


def where_not_negative(chances: Span | None, covered: int, uncovered: int) -> Span | None:
    """The chances at which the mean of these two numbers is 0 or more."""
    if chances is None or min(covered, uncovered) >= 0:
        return chances
    if max(covered, uncovered) < 0:
        return None
    root, least, most = Fraction(uncovered, uncovered - covered), chances.at_least, chances.at_most
    least, most = (least, min(most, root)) if covered < 0 else (max(least, root), most)
    return Span(least, most) if least <= most else None


def paying(chances: Span | None, payoffs: Covered, target: int, least: Fraction) -> Span | None:
    """The chances at which an attack on the target pays at least so much."""
    needed = least.numerator * payoffs.denominator
    ends = (payoff * least.denominator - needed for payoff in payoffs.columns[target])
    return where_not_negative(chances, *ends)


def extremes(chances: Span, payoffs: Covered, target: int) -> list[Fraction]:
    return [payoffs.under(chance, target) for chance in (chances.at_least, chances.at_most)]


class Needs:
    """The targets' needs for one state, which is a row, in units of 1/`scale` of a target."""

    def __init__(self, rewards: Covered, state: int, supply: int) -> None:
        self.rewards, self.state, self.scale = rewards, state, rewards.common_drop()
        self.supply = supply * self.scale
        ends = ((column[1 - state], column[state]) for column in rewards.columns)
        self.falling = {t: (top, top - low) for t, (top, low) in enumerate(ends) if top > low}
        ranked = sorted(self.falling.values(), reverse=True)
        self.negated_tops = [-top for top, _ in ranked]
        self.tops = [0, *accumulate(top * (self.scale // drop) for top, drop in ranked)]
        self.weights = [0, *accumulate(self.scale // drop for _, drop in ranked)]

    def spares(self, target: int, own: Covered, level: Fraction) -> Iterator[int]:
        """A positive multiple of what is spare, if the target is covered and if it is not."""
        bar = floor(level * self.rewards.denominator)
        count = bisect_left(self.negated_tops, -bar)
        tops, weights = self.tops[count], self.weights[count]
        top, drop = self.falling.get(target, (bar, 1))
        if top > bar:  # it is no rival of its own
            tops, weights = tops - top * (self.scale // drop), weights - self.scale // drop
        supply, whole, tops = (own.denominator * x for x in (self.supply, self.scale, tops))
        for state, reward in enumerate(own.columns[target]):
            taken = whole if state == self.state else 0
            yield spare(supply, taken, tops, weights, reward * self.rewards.denominator)


class Faces:
    """Rivals pay the rewards of `game`, and the attacked target those of `own`."""

    def __init__(self, game: CoverageGame, own: Covered) -> None:
        rivals, self.own = game.follower, own
        self.needs = Needs(rivals, 0, game.resources), Needs(rivals, 1, game.n - game.resources)
        # Some target pays this much, whatever is covered.
        self.safe = Fraction(max(map(min, rivals.columns)), rivals.denominator)

    def widest(self, target: int) -> Span | None:
        return paying(ANY_CHANCE, self.own, target, self.safe)

    def cut(self, chances: Span | None, target: int, level: Fraction) -> Span | None:
        for needs in self.needs:
            chances = where_not_negative(chances, *needs.spares(target, self.own, level))
        return chances

    def by_target(self, levels: Levels, claim: str) -> dict[int, Span]:
        """A target that is left out is never a best response."""
        fits = len(levels) == len(self.own.columns) and max(map(len, levels)) <= _MOST_LEVELS
        require(fits, claim, "needs an entry for each target, with at most two levels")
        found = {}
        for target, own_levels in enumerate(levels):
            chances = self.widest(target)
            for level in own_levels:
                chances = self.cut(chances, target, level)
            if chances:
                found[target] = chances
        return found
