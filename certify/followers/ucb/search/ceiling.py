"""Search the cells and multipliers of the ceiling: split the worst cell until that stops paying."""

from dataclasses import dataclass
from heapq import heappop, heappush
from math import inf, log

import numpy as np

from certify.followers.ucb.search.float_instance import FloatInstance
from certify.followers.ucb.search.level import Hulls, best_level
from certify.games.rounding import decimal_of
from certify.games.scaled import Floats
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.kernel.ucb.values import CeilingWitness, LastPlay, LevelCell
from certify.model import limits

_CELLS = 48
_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True, order=True)
class _Cell:
    rank: float  # minus its total, so that a heap gives the worst first
    start: float
    end: float
    rate: float


class CeilingSearch:
    def __init__(self, floats: FloatInstance, hulls: Hulls, cheap: Hulls, scaled: bool) -> None:
        """`hulls` has the highest rewards of the rows, and `cheap` the lowest."""
        instance, unit = floats.instance, floats.follower
        self.floats, self.hulls, self.cheap, self.scaled = floats, hulls, cheap, scaled
        self.index_bounds = index_bounds = IndexBounds(instance, 0)
        worst = [instance.lower.follower.least(action) for action in range(instance.game.n)]
        self.level = best_level(index_bounds, worst)
        self.least_means = unit.points(index_bounds.least_mean(*pair) for pair in enumerate(worst))
        self.pivot = min(unit.point(self.level), self.least_means.min())
        self.c_squared, self.width = (
            float(index_bounds.c_squared / unit.size**2),
            unit.length(index_bounds.width),
        )
        self.rounds, self.last_log = float(index_bounds.rounds), log(index_bounds.last_clock)
        self.lead_in = float(max(instance.opening, 1) + index_bounds.clock_offset)
        self.most = float(index_bounds.rounds - max(instance.opening, 1))
        spread = [np.geomspace(1, self.most + 1, 128) - 1, np.linspace(0, self.most, 64)]
        self.plays = np.unique(np.clip(np.concatenate(spread).round(), floats.first, self.most))
        self.cells: list[_Cell] = []

    def _needed(self, start: Floats | float, plays: Floats, actions: Floats) -> Floats:
        """The rewards that a last play needs; one row per action."""
        past, means = self.floats.past_counts[actions, None], self.floats.past_means[actions, None]
        scale = np.sqrt(np.log(plays + self.lead_in) / self.last_log) if self.scaled else 1
        level = self.pivot + (start - self.pivot) * scale
        return np.asarray(
            level * (past + plays) - past * means - self.width * np.sqrt(past + plays)
        )

    def _earnings(self, start: float) -> tuple[Floats, Floats]:
        """Counts of plays before the last, and the most that each action can earn in them."""
        hulls, plays = self.hulls, self.plays
        needed = self._needed(start, plays, np.arange(len(hulls.rows)))
        short = needed[:, None, :] - hulls.rewards[:, :, None] * plays  # action, corner, count
        lines = hulls.payoffs[:, :-1, None] * plays + hulls.slopes[:, :, None] * short[:, :-1]
        earned = np.where(hulls.slopes[:, :, None] < 0, lines, inf).min(axis=1)
        earned = np.where(short[:, -1] > 0, -inf, np.minimum(earned, hulls.best[:, None] * plays))
        # The earnings bend where a corner alone stops being enough, so add those counts.
        last = len(plays) - 1 - (short[:, :, ::-1] <= 0).argmax(axis=2)
        following = np.minimum(last + 1, len(plays) - 1)
        here, there = (
            np.take_along_axis(short, at[..., None], 2)[..., 0] for at in (last, following)
        )
        share = np.clip(-here / np.maximum(there - here, 1e-100), 0, 1)
        bends = plays[last] + share * (plays[following] - plays[last])
        counts = np.hstack([np.broadcast_to(plays, earned.shape), bends])
        return counts, np.hstack([earned, np.where(here <= 0, bends * hulls.payoffs, -inf)])

    def _forced(self, end: float) -> tuple[Floats, Floats, Floats]:
        """Each action's fewest plays, and per corner the plays that bring its index to `end`."""
        floats, index_bounds = self.floats, self.index_bounds
        counts = floats.past_counts + floats.first
        clock = float(index_bounds.last_clock if self.scaled else index_bounds.first_clock)
        for _ in range(1 if self.scaled else 4):
            squared = self.c_squared * log(clock)
            counts = np.maximum(
                counts, np.ceil(squared / np.maximum(end - self.least_means, 1e-30) ** 2)
            )
            clock = min(
                index_bounds.last_clock, max(clock, counts.sum() - index_bounds.samples_minus_clock)
            )
        room = np.maximum(min(end, 1e30) - self.cheap.rewards, 0)
        deficit = np.clip(end - floats.past_means, 0, 1e30)
        to_lose = np.maximum(squared - floats.past_counts * deficit**2, 0)[:, None]
        return counts - floats.past_counts, to_lose / np.maximum(room, 1e-30) ** 2, room > 0

    def _cell(self, start: float, end: float, earnings: tuple[Floats, Floats]) -> _Cell:
        hulls, (counts, earned) = self.hulls, earnings
        fewest, forced, is_below = self._forced(end)
        barred = np.where(is_below | ~is_below.any(axis=1, keepdims=True), 0, inf)
        forced = np.where(is_below, forced, 0)
        free = self.index_bounds.free_plays

        def total(rate: float) -> float:
            best = hulls.best - rate
            costs = np.maximum(
                (forced * (rate - self.cheap.payoffs) + barred).min(axis=1), -best * fewest
            )
            gains = best > 0
            surplus = best[gains] + (earned[gains] - rate * counts[gains]).max(axis=1)
            surplus = np.maximum(surplus, best[gains] * free)
            return float(self.rounds * rate + surplus.sum() - costs[~gains].sum())

        low, high = -2.0, 3.0
        left, right = high - _GOLDEN * (high - low), low + _GOLDEN * (high - low)
        at_left, at_right = total(left), total(right)
        while high - low > max(0.01 / self.rounds, 1e-11):
            if at_left < at_right:
                high, right, at_right = right, left, at_left
                at_left = total(left := high - _GOLDEN * (high - low))
            else:
                low, left, at_left = left, right, at_right
                at_right = total(right := low + _GOLDEN * (high - low))
        corner = float(hulls.best[np.abs(hulls.best - left).argmin()])
        bound, rate = min((total(corner), corner), (at_left, left))
        return _Cell(-bound, start, end, rate)

    def refine(self, floor: float, to_beat: float) -> float:
        """The ceiling that the cells give. Stops early if it cannot get below `to_beat`."""
        lowest = self.floats.follower.point(self.level)
        tables = {lowest: self._earnings(lowest)}
        self.cells, reached = [self._cell(lowest, inf, tables[lowest])], floor
        while len(self.cells) < min(_CELLS, limits.CELL_ACTIONS // len(self.hulls.rows)):
            worst, ceiling = self.cells[0], -self.cells[0].rank
            middle = (worst.start + worst.end) / 2
            if worst.end == inf:
                middle = 2 * worst.start - lowest + 1
            is_tight = ceiling - reached <= 0.01 * (ceiling - floor) + 0.01 + 1e-10 * self.rounds
            if is_tight or reached >= to_beat or not worst.start < middle < worst.end:
                break
            heappop(self.cells)
            tables[middle] = self._earnings(middle)
            heappush(self.cells, self._cell(worst.start, middle, tables[worst.start]))
            heappush(self.cells, self._cell(middle, worst.end, tables[middle]))
            reached = max(reached, -self._cell(middle, middle, tables[middle]).rank)
        return -self.cells[0].rank

    def _multipliers(self, starts: Floats, rates: Floats, actions: Floats) -> tuple[Floats, Floats]:
        """λ and the best count of plays, for one action of one cell in each row."""
        rewards, payoffs = self.hulls.rewards[actions], self.hulls.payoffs[actions]
        needed, rows = self._needed(starts[:, None], self.plays, actions), np.arange(len(actions))
        low, high = np.full(len(rows), -40.0), np.full(len(rows), 25.0)
        for _ in range(52):
            weights = np.exp((low + high) / 2)
            lagrangians = payoffs + weights[:, None] * rewards
            corner, per_play = lagrangians.argmax(axis=1), lagrangians.max(axis=1) - rates
            at = (per_play[:, None] * self.plays - weights[:, None] * needed).argmax(axis=1)
            is_enough = self.plays[at] * rewards[rows, corner] >= needed[rows, at]
            low, high = (
                np.where(is_enough, low, np.log(weights)),
                np.where(is_enough, np.log(weights), high),
            )

        fewest, most = np.full(len(rows), float(self.floats.first)), np.full(len(rows), self.most)
        for _ in range(72):
            plays = np.floor(np.maximum(np.sqrt(fewest * most), fewest))
            # A wider difference keeps its digits when the count is large.
            reach = np.floor(plays * 1e-5)
            ends = self._needed(
                starts[:, None], np.stack([plays - reach, plays + reach + 1], 1), actions
            )
            rises = per_play > weights * (ends[:, 1] - ends[:, 0]) / (2 * reach + 1)
            fewest, most = (
                np.where(rises, np.minimum(plays + 1, most), fewest),
                np.where(rises, most, plays),
            )
        return weights, fewest

    def witness(self) -> CeilingWitness:
        floats = self.floats
        cells = sorted(self.cells, key=lambda cell: cell.start)
        starts, rates = np.array([(cell.start, cell.rate) for cell in cells]).T
        places, actions = np.nonzero(self.hulls.best > rates[:, None])
        multipliers: list[list[LastPlay]] = [[] for _ in cells]
        found = self._multipliers(starts[places], rates[places], actions)
        for place, action, weight, plays in zip(places, actions, *found, strict=True):
            exact = decimal_of(weight) * floats.leader.size / floats.follower.size
            multipliers[place].append(LastPlay(int(action), exact, int(plays)))

        later = (max(self.level, floats.follower.exact(decimal_of(start))) for start in starts[1:])
        parts = zip(
            [self.level, *later],
            map(self.hulls.exact_rate, rates),
            map(tuple, multipliers),
            strict=True,
        )
        return CeilingWitness(0, self.scaled, tuple(LevelCell(*part) for part in parts))
