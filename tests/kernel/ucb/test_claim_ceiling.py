"""`bounds.ceiling`. Each part of a cell's total is worked out again, over every row and count."""

from dataclasses import replace
from fractions import Fraction
from math import ceil
from random import Random

import pytest
from by_hand import (
    STEP,
    clock,
    game_of,
    instance_with,
    just_above,
    just_below,
    ln,
    numbers,
    random_instance,
    refused,
    sqrt,
    tenths,
)
from reference import best_pure_leader

from certify.kernel.ucb.ceiling import CeilingByCells, ceiling_total, unbeaten_rows
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.kernel.ucb.values import CeilingWitness, LastPlay, LevelCell
from certify.model import limits
from certify.model.box import Box


def test_cheap_rows_drop_only_what_another_row_beats():
    game = game_of("1/3, 1/3, 0, 2, 5, 4", "0, 1, 2, 2.5, 3, 4")
    assert unbeaten_rows(game.follower, game.leader, 0) == [
        numbers("0 1/3"),
        numbers("2.5 2"),
        numbers("3 5"),
    ]


class Case:
    """A random cell. The index bounds have tests of their own, so they are taken as right."""

    def __init__(self, seed):
        self.random = random = Random(seed)
        self.instance = instance = random_instance(random, horizons=(7, 40))
        game, self.scaled, warm_up = instance.game, random.random() < 0.5, random.choice([0, 2])
        self.index_bounds, self.actions = IndexBounds(instance, warm_up), range(game.n)
        self.means = [self.index_bounds.least_mean(j, game.follower.least(j)) for j in self.actions]
        level = random.choice([max(self.means), min(self.means) - 1])
        self.ceiling = CeilingByCells(instance, warm_up, self.scaled, level)
        self.pivot, self.first = min(level, *self.means), int(not instance.history)
        self.end = random.choice([None, *(max(self.means) + gap for gap in numbers("0 .2 .7"))])
        multipliers = [LastPlay(j, *tenths(random, 1, 0, 20), 0) for j in self.actions]
        multipliers = [replace(m, plays=random.choice([-5, 3, 6, 99])) for m in multipliers[1:]]
        self.cell = LevelCell(max(self.means), *tenths(random, 1), tuple(multipliers))

    def rows(self, action):
        game = self.instance.game
        return [(game.leader.at(i, action), game.follower.at(i, action)) for i in range(game.m)]

    def forced(self):
        """The plays that bring every index down to `end` put off the round, which forces more."""
        instance, index_bounds = self.instance, self.index_bounds
        counts = [past + self.first for past in instance.past.counts]
        if self.end is None:
            return 0, counts
        round = instance.horizon if self.scaled else index_bounds.first_clock - clock(instance, 0)
        for _ in range(4):
            squared = index_bounds.c_squared * ln(clock(instance, round))
            for j, mean in enumerate(self.means):
                if mean < self.end:
                    counts[j] = max(counts[j], ceil(squared / (self.end - mean) ** 2))
            round = min(instance.horizon, max(round, sum(counts) - sum(instance.past.counts) + 1))
        return squared, counts

    def exploration_cost(self, action, rate, end, squared):
        past = self.instance.past
        prices = [(rate - u) / (end - f) ** 2 for u, f in self.rows(action) if f < end]
        helped = past.counts[action] * max(end - past.means[action], 0) ** 2
        return min(prices, default=0) * (squared - helped)

    def surplus(self, last, plays):
        """The Lagrangian of `plays` plays after which the index still reaches the cell's start."""
        instance, action, level = self.instance, last.action, self.cell.start
        if self.scaled:
            early, late = (
                clock(instance, t) for t in (plays + (instance.opening or 1), instance.horizon)
            )
            level = self.pivot + (level - self.pivot) * sqrt(ln(early) / ln(late))
        past, count = instance.past.counts[action], instance.past.counts[action] + plays
        owed = (
            level * count
            - self.index_bounds.width * sqrt(count)
            - past * instance.past.means[action]
        )
        best = max(u + last.weight * f for u, f in self.rows(action))
        return plays * (best - self.cell.rate) - last.weight * owed

    def earlier_plays(self, fewest):
        most = self.instance.horizon - (self.instance.opening or 1)
        return range(min(most, max(self.first, fewest - 1)), most + 1)

    def before_last_play(self, last, fewest):
        """The secants on each side of the count named, each followed to the end of the range."""
        plays = self.earlier_plays(fewest)
        near = min(plays, key=lambda n: abs(n - last.plays))
        here = self.surplus(last, near)
        sides = (near - 1, plays[0]), (near + 1, plays[-1])
        rises = [(self.surplus(last, n) - here) * abs(far - near) for n, far in sides if n in plays]
        return here + max([0, *rises])

    def total(self):
        (squared, counts), rate, rounds = self.forced(), self.cell.rate, self.instance.horizon
        total, free = rounds * rate, self.index_bounds.free_plays
        for j in self.actions:
            fewest, best = counts[j] - self.instance.past.counts[j], max(self.rows(j))[0] - rate
            bounds = [best * rounds] if best > 0 else [best * fewest]
            if best <= 0 and self.end is not None:
                bounds.append(-self.exploration_cost(j, rate, self.end, squared))
            for last in self.cell.multipliers:
                if last.action == j:
                    unconstrained = [best * plays for plays in range(fewest, free + 1)]
                    bounds.append(max([best + self.before_last_play(last, fewest), *unconstrained]))
            total += min(bounds)
        return total


@pytest.mark.parametrize("seeds", [range(k, k + 10) for k in range(0, 120, 10)])
def test_a_cells_total(seeds):
    for case in map(Case, seeds):
        (squared, counts), (true_squared, true_counts) = (
            case.ceiling.forced_counts(case.end),
            case.forced(),
        )
        assert just_below(squared, true_squared) and counts == true_counts
        assert just_above(case.ceiling.cell_total(case.cell, case.end), case.total())


@pytest.mark.parametrize("seed", range(12))
def test_the_cost_of_bringing_an_index_down(seed):
    case, rate, squared = Case(seed), Fraction(4, 3), Fraction(5, 7)
    for end in [*(f for _, f in case.rows(0)), Fraction(2)]:
        stated = case.ceiling.cost_of_exploring(0, rate, end, squared)
        assert just_below(stated, case.exploration_cost(0, rate, end, squared))


@pytest.mark.parametrize("seed", range(12))
def test_any_count_named_bounds_the_surplus_of_every_count(seed):
    case = Case(seed)
    last, fewest = case.cell.multipliers[0], case.random.choice([0, 1, 4])
    plays = case.earlier_plays(fewest)
    most = max(case.surplus(last, n) for n in plays)
    for near in -5, plays[0] + 1, plays[-1] - 1, 99:
        last = replace(last, plays=near)
        stated = case.ceiling.surplus_before_last_play(last, case.cell, fewest)
        assert just_above(stated, case.before_last_play(last, fewest)) and stated >= most - STEP


def ceiling(*cells, instance=None):
    return ceiling_total(instance or instance_with(), CeilingWitness(0, True, cells))


def cell(start, rate=1, *multipliers):
    lasts = (LastPlay(action, Fraction(weight), 1) for action, weight in multipliers)
    return LevelCell(Fraction(start), Fraction(rate), tuple(lasts))


def test_the_ceiling_is_the_worst_cell_each_ending_where_the_next_starts():
    """With ν = 2, each play of action 0 loses 1, and each of action 1 loses 2.

    Action 1's mean is 0, so its index needs ln 100/(25·z²) plays to be down at z: 2.05 for .3.
    """
    instance = instance_with(game_of("1 0", ".45 0"))
    assert ceiling(cell(0, 2), cell(".3"), cell(".4"), instance=instance) == 200 - 1 - 2 * 3
    assert ceiling(cell(0), cell(".3"), cell(".4", 2), instance=instance) == 200 - 1 - 2 * 1


def test_with_ranges_the_leader_earns_the_high_end_and_the_low_reward_forces_plays():
    """As above, where each of these ends is the game's own."""
    box = Box(game_of("0 -1", ".45 0"), game_of("1 0", ".45 .2"))
    instance = replace(instance_with(box.middle()), box=box)
    assert ceiling(cell(0, 2), cell(".3"), cell(".4"), instance=instance) == 200 - 1 - 2 * 3


def test_no_leader_beats_the_ceiling_of_a_short_game():
    instance = instance_with(horizon=7, c_squared="1")
    best = best_pure_leader(instance, lambda earned, _: earned)
    assert best <= ceiling(cell(0), instance=instance) == 6


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ((), "too many or unsorted"),
        ((cell(".1"), cell(0)), "too many or unsorted"),
        ((cell(".6"),), "start too high"),
        ((cell(0, 1, (0, "-1/9")),), "a multiplier is"),
        ((cell(0, 1, (0, 1), (0, 1)),), "a multiplier is"),
        ((cell(0, 1, (0, 1), (-1, 1)),), "a multiplier is"),
        ((cell(0, 1, (2, 1)),), "a multiplier is"),
    ],
)
def test_a_forged_witness(cells, cause):
    assert ceiling(cell(0, 1, (0, 0)), cell(".6")) == 99
    with refused(cause):
        ceiling(*cells)


@pytest.mark.parametrize(("cells", "cell_actions", "most"), [(3, 99, 3), (9, 5, 2), (9, 1, 1)])
def test_the_limit_on_cells(monkeypatch, cells, cell_actions, most):
    monkeypatch.setattr(limits, "CELLS", cells)
    monkeypatch.setattr(limits, "CELL_ACTIONS", cell_actions)
    assert ceiling(*[cell(0)] * most) == 99
    with refused("too many"):
        ceiling(*[cell(0)] * (most + 1))
