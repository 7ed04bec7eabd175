"""Claim `bounds.ceiling`: no leader earns more. docs/bounds.md gives the argument.

Let z be the least index played in a constrained round; with `scaled`, each index is first
scaled about the pivot to the last round's clock. Cells cover z. In a cell [start, end]:

- in the round in which z was played, every index was at most `end`, which forces plays;
- at each action's last play its index was at least `start`, which costs rewards.

The total is T·ν plus each action's surplus over ν per play, and each surplus has its own bounds.
"""

from fractions import Fraction
from math import ceil

from certify.formulas.attack import lagrangian
from certify.formulas.bounds import (
    exploration_cost,
    exploration_price,
    forced_plays,
    rewards_needed,
    scaled_level,
)
from certify.kernel.game.duality import Slack, best_row
from certify.kernel.interval import REAL, Interval
from certify.kernel.require import require
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.kernel.ucb.values import CeilingWitness, LastPlay, LevelCell
from certify.model import limits
from certify.model.game import Game
from certify.model.instance import Instance


def cheap_rows(game: Game, action: int) -> list[tuple[Fraction, Fraction]]:
    """(U_F, U_L) of each row, unless another pays the follower no more and the leader no less."""
    pairs = zip(game.follower.columns[action], game.leader.columns[action], strict=True)
    kept: list[tuple[int, int]] = []
    for follower, leader in sorted(pairs):
        if not kept or leader > kept[-1][1]:
            kept.append((follower, leader))
    return [
        (Fraction(f, game.follower.denominator), Fraction(u, game.leader.denominator))
        for f, u in kept
    ]


class CeilingByCells:
    def __init__(self, instance: Instance, warm_up: int, scaled: bool, level: Fraction) -> None:
        self.game, self.scaled = instance.game, scaled
        self.index_bounds = index_bounds = IndexBounds(instance, warm_up)
        worst = [self.game.follower.least(action) for action in range(self.game.n)]
        require(
            index_bounds.played_index_is_at_least(worst, level),
            "bounds.ceiling",
            "the cells start too high",
        )
        self.least_means = [index_bounds.least_mean(*pair) for pair in enumerate(worst)]
        self.pivot = min(level, *self.least_means)
        self.cheap_rows = [cheap_rows(self.game, action) for action in range(self.game.n)]
        self.lead_in = max(
            instance.opening, 1
        )  # a play after N others is in round N + this or later

    def forced_counts(self, end: Fraction | None) -> tuple[Fraction, list[int]]:
        """The least squared width in the round in which z was played, and each count by then."""
        index_bounds = self.index_bounds
        counts = [past + index_bounds.opening_plays for past in index_bounds.past.counts]
        if end is None:
            return Fraction(0), counts
        clock = index_bounds.last_clock if self.scaled else index_bounds.first_clock
        for _ in range(1 if self.scaled else 4):  # more plays mean a later round, and so on
            squared = (index_bounds.c_squared * REAL.ln(clock)).lower
            counts = [
                max(count, ceil(forced_plays(squared, end, mean))) if end > mean else count
                for count, mean in zip(counts, self.least_means, strict=True)
            ]
            clock = min(
                index_bounds.last_clock, max(clock, sum(counts) - index_bounds.samples_minus_clock)
            )
        return squared, counts

    def cost_of_exploring(
        self, action: int, rate: Fraction, end: Fraction, squared: Fraction
    ) -> Fraction:
        """For an action that never pays more than ν: the loss from getting its index to `end`."""
        rows, past = self.cheap_rows[action], self.index_bounds.past
        prices = [exploration_price(rate, u, end, f) for f, u in rows if f < end]
        deficit = max(end - past.means[action], Fraction(0))
        cost = exploration_cost(min(prices, default=0), squared, past.counts[action], deficit)
        return REAL.enclose(cost).lower  # exact costs would sum to an enormous denominator

    def surplus_before_last_play(self, last: LastPlay, cell: LevelCell, fewest: int) -> Fraction:
        """The surplus of the plays before the last, when that one is in a constrained round."""
        index_bounds, follower, action = self.index_bounds, self.game.follower, last.action
        rewards = Slack(follower.columns[action], follower.denominator)
        per_play = best_row(self.game, action, last.weight, rewards) - cell.rate
        past = index_bounds.past.counts[action]

        def surplus(plays: int) -> Interval:
            level = cell.start
            if self.scaled:
                clock = plays + self.lead_in + index_bounds.clock_offset
                level = scaled_level(level, self.pivot, clock, index_bounds.last_clock, REAL)
            past_total = past * index_bounds.past.means[action]
            needed = rewards_needed(level, past + plays, past_total, index_bounds.width, REAL)
            return REAL.enclose(lagrangian(plays * per_play, last.weight, -needed))

        # The surplus is concave, so it lies under the line through any two neighbouring counts.
        most = index_bounds.rounds - self.lead_in
        least = min(most, max(index_bounds.opening_plays, fewest - 1))
        near = min(most, max(least, last.plays))
        here = surplus(near)
        lines = [
            here + (surplus(near + step) - here) * room
            for step, room in ((1, most - near), (-1, near - least))
            if room > 0
        ]
        return max(line.upper for line in [here, *lines])

    def cell_total(self, cell: LevelCell, end: Fraction | None) -> Fraction:
        index_bounds, rate = self.index_bounds, cell.rate
        multipliers = {last.action: last for last in cell.multipliers}
        is_sound = len(multipliers) == len(cell.multipliers) and all(
            0 <= last.action < self.game.n and last.weight >= 0 for last in cell.multipliers
        )
        require(is_sound, "bounds.ceiling", "a multiplier is negative, repeated or of no action")
        squared, counts = self.forced_counts(end)
        total = index_bounds.rounds * rate
        for action, count in enumerate(counts):
            fewest = count - index_bounds.past.counts[action]
            best = self.cheap_rows[action][-1][1] - rate
            surpluses = [best * (index_bounds.rounds if best > 0 else fewest)]
            if best <= 0 and end is not None:
                surpluses.append(-self.cost_of_exploring(action, rate, end, squared))
            if action in multipliers:
                cases = [best + self.surplus_before_last_play(multipliers[action], cell, fewest)]
                if (
                    fewest <= index_bounds.free_plays
                ):  # it may never be played in a constrained round
                    cases += [best * fewest, best * index_bounds.free_plays]
                surpluses.append(max(cases))
            total += min(surpluses)
        return total


def ceiling_total(instance: Instance, witness: CeilingWitness) -> Fraction:
    starts = [cell.start for cell in witness.cells]
    fits = 0 < len(starts) <= min(limits.CELLS, max(1, limits.CELL_ACTIONS // instance.game.n))
    require(
        fits and starts == sorted(starts), "bounds.ceiling", "the cells are too many or unsorted"
    )
    ceiling = CeilingByCells(instance, witness.warm_up, witness.scaled, starts[0])
    return max(map(ceiling.cell_total, witness.cells, [*starts[1:], None]))
