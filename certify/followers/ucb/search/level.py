"""What the floor and the ceiling share: each action's hull, the warm-up, and the least index."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from certify.followers.ucb.search.float_instance import FloatInstance
from certify.games.hull import upper_hull
from certify.games.rounding import decimal_of, first_true
from certify.games.scaled import Floats
from certify.kernel.interval import REAL
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.model.instance import Instance

_CORNERS = 24


class Hulls:
    """The corners of each action's upper hull in floats; short hulls repeat their last."""

    def __init__(self, floats: FloatInstance) -> None:
        game = floats.instance.game
        self.rows: list[list[int]] = []
        for rewards, payoffs in zip(game.follower.columns, game.leader.columns, strict=True):
            hull = upper_hull(rewards, payoffs)
            places = np.linspace(0, len(hull) - 1, min(len(hull), _CORNERS)).round().astype(int)
            peak = max(range(len(hull)), key=[payoffs[row] for row in hull].__getitem__)
            self.rows.append([hull[place] for place in sorted({*places.tolist(), peak})])
        size = max(2, *map(len, self.rows))
        padded = [rows + rows[-1:] * (size - len(rows)) for rows in self.rows]
        self.rewards, self.payoffs = (
            np.array([unit.points(matrix.at(i, j) for i in rows) for j, rows in enumerate(padded)])
            for unit, matrix in ((floats.follower, game.follower), (floats.leader, game.leader))
        )
        runs = np.diff(self.rewards, axis=1)
        is_edge = runs > 1e-14
        self.slopes = np.where(is_edge, np.diff(self.payoffs, axis=1), 0) / np.where(
            is_edge, runs, 1
        )
        self.best = self.payoffs.max(axis=1)
        at_best = self.payoffs == self.best[:, None]
        self.peak_rewards = np.where(at_best, self.rewards, -np.inf).max(axis=1)

    def payoff_at(self, rewards: Floats) -> Floats:
        """The hull's height at one reward per action, on the last axis."""
        along = np.clip(rewards[..., None], self.rewards[:, :-1], self.rewards[:, 1:])
        return np.asarray(
            self.payoffs[:, 0] + ((along - self.rewards[:, :-1]) * self.slopes).sum(-1)
        )


def warm_ups(instance: Instance) -> list[int]:
    """With noise, writing off the first rounds lets the bonus outgrow the radius."""
    longest = (instance.rounds - instance.opening) // 8
    if not instance.is_noisy or not IndexBounds(instance, longest).c_squared:
        return [0]
    shortest = first_true(lambda rounds: IndexBounds(instance, rounds).c_squared > 0, 0, 0, longest)
    longer = np.geomspace(shortest + 1, longest + 1, 5)[1:-1]
    return sorted({0, shortest, *(min(longest, int(rounds)) for rounds in longer)})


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
    if not index_bounds.c_squared:
        return level
    means = [index_bounds.least_mean(*pair) for pair in enumerate(rewards)]
    top, c = max(means), Fraction(f"{REAL.sqrt(index_bounds.c_squared).low:.15e}")
    distances = np.array([float(min((top - mean) / c, Fraction(10**50))) for mean in means])
    offset = float(pigeonhole_offset(distances, samples_per_log(index_bounds)))
    higher = top + c * decimal_of(offset * (1 - 1e-12))
    return higher if higher > level and index_bounds.forces_too_many_plays(means, higher) else level
