"""A game in floats. Payoffs are shifted and scaled to about [0, 1], so none can overflow."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certify.games.rounding import power_below
from certify.kernel.ucb.noise import REAL
from certify.model.game import Matrix
from certify.model.instance import Instance

Floats = NDArray[Any]
Integers = NDArray[np.object_]  # of Python integers


def integers(matrix: Matrix) -> Integers:
    """The numerators, with one row per leader action."""
    return np.array(matrix.columns, dtype=object).T


@dataclass(frozen=True)
class Unit:
    shift: Fraction
    size: Fraction

    @staticmethod
    def covering(values: Iterable[Fraction], at_least: Fraction = Fraction(0)) -> "Unit":
        points = list(values)
        return Unit(min(points), max(max(points) - min(points), at_least) or Fraction(1))

    def point(self, value: Fraction) -> float:
        return float((value - self.shift) / self.size)

    def points(self, values: Iterable[Fraction]) -> Floats:
        return np.array([self.point(value) for value in values])

    def length(self, value: Fraction) -> float:
        return float(value / self.size)

    def exact(self, point: Fraction) -> Fraction:
        return self.shift + point * self.size

    def matrix(self, matrix: Matrix) -> Floats:
        shift, size = self.shift * matrix.denominator, self.size * matrix.denominator
        moved = (integers(matrix) * shift.denominator - shift.numerator) * size.denominator
        return np.asarray(moved / (shift.denominator * size.numerator), dtype=float)


def unit_of(matrix: Matrix) -> Unit:
    return Unit.covering([matrix.least(), matrix.most()])


class FloatInstance:
    """An instance's learner in the follower's unit, and the unit of the leader's payoffs."""

    def __init__(self, instance: Instance) -> None:
        game, past = instance.game, instance.past
        self.instance = instance
        ends = [REAL.sqrt(square).lower for square in instance.learner.c_squared]
        sigma = instance.noise.sigma if instance.noise else Fraction(0)
        known = instance.history.means if instance.history else ()
        self.leader = unit_of(game.leader)
        self.follower = Unit.covering(
            [game.follower.least(), game.follower.most(), *known],
            at_least=power_below(max(ends[1], sigma)) / 10,
        )
        self.least_c, self.most_c = map(self.follower.length, ends)
        self.sigma = self.follower.length(sigma)
        self.past_counts = np.array(past.counts, dtype=float)
        self.past_means = self.follower.points(known) if known else np.zeros(game.n)
        self.offset = instance.clock_offset
        self.first = 1 if instance.opening else 0

    def radius(self, plays: Floats | float) -> Floats:
        """R(N), as in kernel/noise.py."""
        noise, instance = self.instance.noise, self.instance
        rarity = float(REAL.ln(4 * instance.game.n / noise.delta).high) if noise else 0.0
        share = np.clip(2.0 * np.square(plays), 1.0, float(instance.rounds))
        return np.asarray(self.sigma * np.sqrt(2 * (rarity + np.log(share))))

    def plays_to_reach(
        self, level: Floats, reward: Floats, width: Floats | float, trailing: int = 0
    ) -> Floats:
        """The new plays after which each index is down at `level`, up to the horizon.

        Actions lie on the last axis, or `trailing` axes before it.
        """
        shape = (-1,) + (1,) * trailing
        past, means = self.past_counts.reshape(shape), self.past_means.reshape(shape)
        room = np.maximum(level - reward, 1e-100)
        root = np.sqrt(np.maximum(np.square(width) + 4 * room * past * (means - reward), 0))
        plays = np.square((width + root) / (2 * room)) - past
        is_down = (past > 0) & (means + width / np.sqrt(np.maximum(past, 1)) < level)
        return np.where(is_down, 0, np.clip(plays, self.first, float(self.instance.rounds)))
