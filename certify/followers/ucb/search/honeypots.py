"""The honeypot LP, and the mixtures worth trying as bait."""

from fractions import Fraction
from math import lcm

import numpy as np

from certify.games.lp.solver import Solver
from certify.games.pure import pure
from certify.games.rounding import rounded_mixture
from certify.games.scaled import integers
from certify.games.sse import weighted
from certify.kernel.game.values import Weighted
from certify.kernel.ucb.programs import lead
from certify.kernel.ucb.setbacks import Obstacle
from certify.kernel.ucb.values import Optimum
from certify.model.game import Game, Mixture

_READABLE_PARTS = 10**6


class Honeypots:
    def __init__(self, game: Game, solver: Solver) -> None:
        self.game, self.solver = game, solver
        self.follower = integers(game.follower)
        is_best = self.follower == self.follower.max(axis=1, keepdims=True)
        self.is_only_best = is_best & (is_best.sum(axis=1, keepdims=True) == 1)
        self.solved: dict[int, Optimum] = {}

    def optimum(self, target: int) -> Optimum:
        """max over mixtures of α − β."""
        if target not in self.solved:
            rivals = self.game.rivals(target)
            mix, blend = self.solver.maximin(
                self.follower[:, target, None] - self.follower[:, rivals]
            )
            self.solved[target] = Optimum(
                lead(self.game, target, mix), mix, weighted(rivals, blend)
            )
        return self.solved[target]

    def dominated(self, target: int) -> Obstacle | None:
        """Without an LP: one rival that pays the follower as much in every row."""
        rivals = np.array(self.game.rivals(target))
        for row in self.follower:
            rivals = rivals[row[rivals] >= row[target]]
        return (
            Obstacle(target, "3.1", (Weighted(int(rivals[0]), Fraction(1)),))
            if len(rivals)
            else None
        )

    def obstacle(self, target: int) -> Obstacle:
        return Obstacle(target, "3.1", self.optimum(target).rivals)

    def pure_baits(self, target: int, most: int) -> list[Mixture]:
        """The rows that meet Assumption 3.1, from the one that pays the follower most."""
        rows = self.is_only_best[:, target].nonzero()[0].tolist()
        rows.sort(key=lambda row: -self.follower[row, target])
        return [pure(row, self.game.m) for row in rows[:most]]

    def optimal_bait(self, target: int) -> list[Mixture]:
        """The LP's optimum, shortened if that keeps its lead; nothing if Assumption 3.1 fails."""
        optimum = self.optimum(target)
        if optimum.value <= 0:
            return []
        if lcm(*(weight.denominator for weight in optimum.mix)) > _READABLE_PARTS:
            short = rounded_mixture(optimum.mix, _READABLE_PARTS)
            if lead(self.game, target, short) > optimum.value * Fraction(99, 100):
                return [short]
        return [optimum.mix]
