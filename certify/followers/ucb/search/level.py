"""What the floor and the ceiling share: each action's hull, and the least index."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from certify.followers.ucb.search.float_instance import FloatInstance
from certify.games.hull import between, dense, upper_hull
from certify.games.rounding import decimal_of
from certify.games.scaled import Floats, Unit
from certify.kernel.interval import REAL
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.model.game import Matrix, Mixture

_CORNERS = 24


class Hulls:
    """The corners of each action's upper hull in floats; short hulls repeat their last.

    A corner is a row's reward to the follower and its payoff, which is measured in `unit`.
    """

    def __init__(self, floats: FloatInstance, follower: Matrix, leader: Matrix, unit: Unit) -> None:
        self.floats, self.leader, self.unit = floats, leader, unit
        self.rows: list[list[int]] = []
        for rewards, payoffs in zip(follower.columns, leader.columns, strict=True):
            hull = upper_hull(rewards, payoffs)
            places = np.linspace(0, len(hull) - 1, min(len(hull), _CORNERS)).round().astype(int)
            peak = max(range(len(hull)), key=[payoffs[row] for row in hull].__getitem__)
            self.rows.append([hull[place] for place in sorted({*places.tolist(), peak})])
        self.rewards, self.payoffs = (
            self.corners(follower, floats.follower),
            self.corners(leader, unit),
        )
        self.slopes = self.slopes_of(self.payoffs)
        self.best = self.payoffs.max(axis=1)
        at_best = self.payoffs == self.best[:, None]
        self.peak_rewards = np.where(at_best, self.rewards, -np.inf).max(axis=1)

    def corners(self, matrix: Matrix, unit: Unit) -> Floats:
        size = max(2, *map(len, self.rows))
        padded = [rows + rows[-1:] * (size - len(rows)) for rows in self.rows]
        return np.array(
            [unit.points(matrix.at(i, j) for i in rows) for j, rows in enumerate(padded)]
        )

    def slopes_of(self, heights: Floats) -> Floats:
        runs = np.diff(self.rewards, axis=1)
        is_edge = runs > 1e-14
        return np.asarray(
            np.where(is_edge, np.diff(heights, axis=1), 0) / np.where(is_edge, runs, 1)
        )

    def rise(self, rewards: Floats, slopes: Floats) -> Floats:
        """From the first corner to one reward per action, on the last axis."""
        along = np.clip(rewards[..., None], self.rewards[:, :-1], self.rewards[:, 1:])
        return np.asarray(((along - self.rewards[:, :-1]) * slopes).sum(-1))

    def payoff_at(self, rewards: Floats) -> Floats:
        return np.asarray(self.payoffs[:, 0] + self.rise(rewards, self.slopes))

    def exact_rate(self, rate: float) -> Fraction:
        """A rate at an action's best payoff must be that payoff exactly."""
        at_corner = [self.leader.most(int(j)) for j in np.flatnonzero(self.best == rate)]
        return max(at_corner, default=self.unit.exact(decimal_of(rate)))


class PolicyHulls(Hulls):
    """For a floor: the hulls of the lower ends, and the upper ends of the same rows' rewards."""

    def __init__(self, floats: FloatInstance) -> None:
        lower, upper = floats.instance.lower, floats.instance.upper
        super().__init__(floats, lower.follower, lower.leader, floats.leader)
        self.highest = self.corners(upper.follower, floats.follower)
        self._widening = self.slopes_of(self.highest - self.rewards)

    def highest_at(self, rewards: Floats) -> Floats:
        widened = self.rise(rewards, self._widening) if self._widening.any() else 0
        return np.asarray(rewards + (self.highest - self.rewards)[:, 0] + widened)

    def paid(self, rewards: Floats) -> list[Floats]:
        """The least and the most that the follower gets, and the least that the leader does."""
        return [rewards, self.highest_at(rewards), self.payoff_at(rewards)]

    def policy(self, rewards: Floats) -> tuple[Mixture, ...]:
        return tuple(self._mixture(*pair) for pair in enumerate(rewards))

    def _mixture(self, action: int, reward: float) -> Mixture:
        rows, corners, instance = self.rows[action], self.rewards[action], self.floats.instance
        place = float(np.interp(reward, corners[: len(rows)], np.arange(len(rows))))
        left = min(int(place), len(rows) - 1)
        parts = 10 ** (len(str(instance.rounds)) // 2 + 3)
        low, high = ({rows[min(at, len(rows) - 1)]: Fraction(1)} for at in (left, left + 1))
        mix = between(low, high, Fraction(round((place - left) * parts), parts))
        return dense(mix, instance.game.m)


def ceiling_hulls(floats: FloatInstance) -> tuple[Hulls, Hulls]:
    """The highest payoffs, with the highest rewards and with the lowest."""
    lower, upper = floats.instance.lower, floats.instance.upper
    rich = Hulls(floats, upper.follower, upper.leader, floats.leader)
    if lower.follower == upper.follower:
        return rich, rich
    return rich, Hulls(floats, lower.follower, upper.leader, floats.leader)


def pigeonhole_offset(distances: Floats, needed: float) -> Floats:
    """The largest d with Σ 1/(d + distance)² ≥ needed, where one distance is 0."""
    low = np.full(distances.shape[:-1], needed**-0.5)
    for _ in range(12):  # Newton's steps on the sum to the power −½ never overshoot
        inverse = 1 / (low[..., None] + distances)
        total = np.square(inverse).sum(axis=-1)
        low = low + total * (np.sqrt(total / needed) - 1) / (inverse**3).sum(axis=-1)
    return low


def samples_per_log(index_bounds: IndexBounds) -> float:
    clocks = (index_bounds.first_clock, index_bounds.last_clock)
    return max(float((x + index_bounds.samples_minus_clock) / np.log(float(x))) for x in clocks)


def best_level(index_bounds: IndexBounds, rewards: Sequence[Fraction]) -> Fraction:
    """About the highest level that `played_index_is_at_least` accepts."""
    level = max(index_bounds.least_index(*pair) for pair in enumerate(rewards))
    means = [index_bounds.least_mean(*pair) for pair in enumerate(rewards)]
    top, c = max(means), Fraction(f"{REAL.sqrt(index_bounds.c_squared).low:.15e}")
    distances = np.array([float(min((top - mean) / c, Fraction(10**50))) for mean in means])
    offset = float(pigeonhole_offset(distances, samples_per_log(index_bounds)))
    higher = top + c * decimal_of(offset * (1 - 1e-12))
    return higher if higher > level and index_bounds.forces_too_many_plays(means, higher) else level
