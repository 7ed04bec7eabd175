"""The commitment that guarantees most in a box of games, by branch and bound.

One action is taken to be the follower's safest. Every other is either deterred, so that it cannot
beat that one in any game, or tolerated, so that the leader's payoff against it counts too.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from certify.games.lp.solver import Solver
from certify.games.pure import pure
from certify.games.rounding import power_below
from certify.games.scaled import Unit, integers
from certify.games.sse import solve_sse
from certify.kernel.box.commitment import guarantee
from certify.kernel.box.values import Robust
from certify.model import job_limits
from certify.model.box import Box
from certify.model.errors import Undecided
from certify.model.game import Mixture

# A deterred action must lose by this share of the rewards' spread, so that it cannot even tie.
_CLEARANCE = Fraction(1, 10**8)


class Branch(NamedTuple):
    negated_bound: Fraction  # so that the most promising comes off the heap first
    tolerated: tuple[int, ...]  # the safest action first
    deterred: tuple[int, ...]


class CommitmentSearch:
    """`worth` values a mixture, if actions that lose by `clearance` or more are never played."""

    def __init__(
        self,
        box: Box,
        solver: Solver,
        worth: Callable[[Box, Mixture], Fraction],
        clearance: Fraction,
    ) -> None:
        self.box, self.solver, self.worth, self.clearance = box, solver, worth, clearance
        low, high = box.lower.follower, box.upper.follower
        self.value, self.mix = Fraction(0), pure(0, box.lower.m)  # the best so far
        self.payoffs = integers(box.lower.leader)
        self.lows = integers(low) * high.denominator * clearance.denominator
        self.highs = integers(high) * low.denominator * clearance.denominator
        self.highs += clearance.numerator * low.denominator * high.denominator

    def _solved(self, tolerated: Sequence[int], deterred: Sequence[int]) -> Mixture | None:
        slacks = self.lows[:, tolerated[0], None] - self.highs[:, np.array(deterred, dtype=int)]
        mix = self.solver.best_worst(self.payoffs[:, list(tolerated)], slacks)
        if mix and (worth := self.worth(self.box, mix)) > self.value:
            self.mix, self.value = mix, worth
        return mix

    def _branches(self, branch: Branch) -> list[Branch]:
        _, tolerated, deterred = branch
        if (mix := self._solved(tolerated, deterred)) is None:
            return []
        lower = self.box.lower
        payoffs, highs = lower.leader.against(mix), self.box.upper.follower.against(mix)
        bound = min(payoffs[action] for action in tolerated)
        beaten = lower.follower.expected(mix, tolerated[0]) - self.clearance
        threats = [k for k in range(lower.n) if highs[k] > beaten and payoffs[k] < bound]
        if not threats:
            return []
        worst = max(threats, key=highs.__getitem__)
        return [
            Branch(-bound, tolerated, (*deterred, worst)),
            Branch(-bound, (*tolerated, worst), deterred),
        ]

    def run(self, starts: Sequence[Mixture], first: int) -> tuple[Mixture, bool]:
        """The best mixture found, and whether no branch was left. `first` is a likely response."""
        game = self.box.lower
        self.value, self.mix = max((self.worth(self.box, mix), mix) for mix in starts)
        heap = sorted(Branch(-game.leader.most(action), (action,), ()) for action in range(game.n))
        programs = min(job_limits.ROBUST_PROGRAMS, job_limits.ROBUST_WORK // (game.m * game.n))
        with suppress(Undecided):
            self._solved([first], game.rivals(first))
            self._solved(range(game.n), [])
            for _ in range(programs):
                if not heap or -heap[0].negated_bound <= self.value:
                    break
                children = self._branches(heap[0])
                heappop(heap)
                for child in children:
                    heappush(heap, child)
        return self.mix, not heap or -heap[0].negated_bound <= self.value


def find_robust(box: Box, solver: Solver, plain: Mixture, response: int) -> tuple[Robust, bool]:
    """With whether the search was exhaustive. `response` is the best one to the plain mixture."""
    spread = Unit.covering([box.lower.follower.least(), box.upper.follower.most()]).size
    search = CommitmentSearch(box, solver, guarantee, power_below(spread) * _CLEARANCE)
    mix, is_exhaustive = search.run([plain], response)
    lower, value = box.lower, search.value
    # The leader's worst games make the actions that pay it well look poor to the follower.
    rich = tuple(action for action in range(lower.n) if lower.leader.most(action) > value)
    rewards = lower.follower.against(mix)
    corners = dict.fromkeys([(rewards.index(max(rewards)),), rich])
    solved = ((solve_sse(box.corner(lowered), Solver()), lowered) for lowered in corners)
    worst, lowered = min(solved, key=lambda pair: pair[0].value)
    found = Robust(mix, value, plain, guarantee(box, plain), worst.value, lowered, worst.witnesses)
    return found, is_exhaustive
