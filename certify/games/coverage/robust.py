"""The coverage that guarantees most over payoff ranges, by bisection on what it guarantees.

One target, the anchor, pays the leader the aim and the attacker as much as it then can. Every other
is deterred, so that it pays the attacker less in every game, or pays the leader the aim too. If
covering never harms the defender nor helps the attacker, the anchor that pays the attacker most is
the best, and the search is exhaustive.
"""

from fractions import Fraction
from typing import cast

import numpy as np

from certify.games.coverage.value import solve_coverage
from certify.games.scaled import Floats, Unit, unit_of
from certify.kernel.box.commitment import guarantee
from certify.kernel.security.values import CoverageRobust
from certify.model.box import Box
from certify.model.coverage import CoverageGame, CoverageInstance
from certify.model.game import Mixture

_PARTS = 10**12  # of a resource
_CLEARANCE = 1e-9  # of the rewards' spread, by which a deterred target loses
_BISECTIONS = 36
_ANCHORED_TARGETS = 2_000  # summed over the anchors that are tried


def _at_least(payoffs: Floats, aim: float) -> Floats:
    """For each target, the least and the most parts at which it pays the aim. They may cross."""
    covered, uncovered = payoffs - aim
    root = _PARTS * uncovered / np.where(covered == uncovered, 1, uncovered - covered)
    least = np.where(uncovered >= 0, 0, np.where(covered >= 0, np.ceil(root), _PARTS + 1))
    most = np.where(covered >= 0, _PARTS, np.where(uncovered >= 0, np.floor(root), -1))
    return np.array([least, most]).astype(np.int64)


def _summing_to(total: int, one: Floats, other: Floats) -> Floats | None:
    """Parts that lie in one of two ranges for each target, found greedily."""
    one, other = (np.where(a[0] <= a[1], a, b) for a, b in ((one, other), (other, one)))
    low, high = np.where(one[0] <= other[0], [one, other], [other, one])
    if (low[0] > low[1]).any():
        return None
    low[1] = np.where(high[0] <= low[1], np.maximum(low[1], high[1]), low[1])
    (least, most), spare = low.sum(axis=1).tolist(), total - int(low[0].sum())
    for target in np.flatnonzero(high[1] > low[1]).tolist() if least <= total > most else ():
        if most < total and (jump := high[0, target] - low[0, target]) <= spare:
            most, spare = most + high[1, target] - low[1, target], spare - jump
            low[:, target] = high[:, target]
    if spare < 0 or most < total:
        return None
    given = np.minimum(np.cumsum(low[1] - low[0]), spare)
    return np.asarray(low[0] + np.diff(given, prepend=0))


class _RobustSearch:
    def __init__(self, instance: CoverageInstance) -> None:
        lower, upper = instance.lower, instance.upper
        reward = Unit.covering([lower.follower.least(), upper.follower.most()])
        self.lows, self.highs = reward.matrix(lower.follower), reward.matrix(upper.follower)
        self.payoffs = unit_of(lower.leader).matrix(lower.leader)
        self.total = lower.resources * _PARTS
        deters = (a <= b for end in (lower, upper) for a, b in end.follower.columns)
        self.is_usual = all(deters) and all(a >= b for a, b in lower.leader.columns)
        self.anchors = 1 if self.is_usual else max(2, _ANCHORED_TARGETS // lower.n)

    def _reaching(self, aim: float) -> Floats | None:
        tolerated = _at_least(self.payoffs, aim)
        levels = self.lows[1] + (self.lows[0] - self.lows[1]) * tolerated / _PARTS
        levels = np.where(tolerated[0] <= tolerated[1], levels, -np.inf)
        for place in np.argsort(-levels, axis=None, kind="stable")[: self.anchors]:
            end, anchor = np.unravel_index(place, levels.shape)
            if np.isfinite(level := float(levels[end, anchor])):
                deterred, own = _at_least(-self.highs, _CLEARANCE - level), tolerated.copy()
                deterred[:, anchor] = own[:, anchor] = tolerated[end, anchor]
                if (parts := _summing_to(self.total, deterred, own)) is not None:
                    return parts
        return None

    def best(self) -> list[Mixture]:
        """One coverage, or none."""
        low, high, found = -_CLEARANCE, 1 + _CLEARANCE, []
        for _ in range(_BISECTIONS):
            if (parts := self._reaching(aim := (low + high) / 2)) is None:
                high = aim
            else:
                low, found = aim, [parts]
        return [tuple(Fraction(part, _PARTS) for part in parts.tolist()) for parts in found]


def find_coverage_robust(
    instance: CoverageInstance, box: Box, plain: Mixture
) -> tuple[CoverageRobust, list[Mixture], bool]:
    """With other coverages that may earn more if ties favour them, and whether none was missed."""
    search, lower = _RobustSearch(instance), instance.lower
    worth = [(guarantee(box, mix), mix) for mix in (plain, *search.best())]
    value, mix = max(worth, key=lambda each: each[0])
    # The leader's worst games make the targets that pay it well look poor to the attacker.
    rewards, payoffs = lower.follower.against(mix), lower.leader.against(mix)
    rich = tuple(target for target in range(lower.n) if payoffs[target] > value)
    corners = dict.fromkeys([(rewards.index(max(rewards)),), rich])
    solved = [(solve_coverage(cast(CoverageGame, box.corner(set(x)))), x) for x in corners]
    worst, lowered = min(solved, key=lambda pair: pair[0].value)
    robust = CoverageRobust(mix, value, plain, worth[0][0], worst.value, lowered, worst.levels)
    return robust, [sse.coverage for sse, _ in solved], search.is_usual
