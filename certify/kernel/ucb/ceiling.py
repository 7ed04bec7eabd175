"""Claim `bounds.ceiling`: no leader earns more than this from a UCB follower.

Whatever the leader does, some index z is the least that is played in a constrained round (see
index_bounds.py). The witness cuts the range of z into cells, and the ceiling is the worst cell's.
If z lies in the cell from `start` to `end`, the leader has had to pay in two ways:

- In the round in which z was played, no index was above `end`. An index only gets that low
  through plays, so each action was explored, whether or not that suited the leader.
- At each action's last play its index was at least `start`, so its rewards were high enough.

Each cell names a rate ν. An action's *surplus* is what the leader earns from it, less ν a play,
so the total is T·ν plus the surpluses. Those two facts bound each surplus.

If z is played early, bonuses are small and force few plays. A `scaled` witness avoids that loss.
It stretches each round's indices away from a pivot below every mean, until their bonuses are as
large as in the last round. That keeps their order, and z is then the least stretched index.
"""

from fractions import Fraction
from math import ceil

from certify.formulas import bounds as formulas
from certify.kernel.game.duality import Slack, best_row
from certify.kernel.interval import REAL, Interval
from certify.kernel.require import require
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.kernel.ucb.values import CeilingWitness, LastPlay, LevelCell
from certify.model import limits
from certify.model.game import Matrix
from certify.model.instance import Instance

CLAIM = "bounds.ceiling"


def ceiling_total(instance: Instance, witness: CeilingWitness) -> Fraction:
    starts = [cell.start for cell in witness.cells]
    require_cells(starts, instance.game.n, CLAIM)
    ceiling = CeilingByCells(instance, witness.warm_up, witness.scaled, starts[0])
    return max(map(ceiling.cell_total, witness.cells, [*starts[1:], None]))


def require_cells(starts: list[Fraction], actions: int, claim: str) -> None:
    fits = 0 < len(starts) <= min(limits.CELLS, max(1, limits.CELL_ACTIONS // actions))
    require(fits and starts == sorted(starts), claim, "the cells are too many or unsorted")


class CeilingByCells:
    """`level` is the first cell's start. The last cell's `end` is None."""

    def __init__(self, instance: Instance, warm_up: int, scaled: bool, level: Fraction) -> None:
        self.game, self.scaled, self.past = instance.upper, scaled, instance.past
        self.index_bounds = known = IndexBounds(instance, warm_up)
        least, payoffs = instance.lower.follower, self.game.leader
        worst = [least.least(action) for action in range(self.game.n)]
        require(known.played_index_is_at_least(worst, level), CLAIM, "the cells start too high")
        self.least_means = [known.least_mean(*pair) for pair in enumerate(worst)]
        self.pivot = min(level, *self.least_means)
        self.cheap_rows = [unbeaten_rows(least, payoffs, action) for action in range(self.game.n)]
        # A constrained play that follows N of the same action is in round N + lead_in or later.
        self.lead_in = max(instance.opening, 1)

    def cell_total(self, cell: LevelCell, end: Fraction | None) -> Fraction:
        """The most that a leader earns if z lies in this cell."""
        multipliers = {last.action: last for last in cell.multipliers}
        is_sound = len(multipliers) == len(cell.multipliers) and all(
            0 <= last.action < self.game.n and last.weight >= 0 for last in cell.multipliers
        )
        require(is_sound, CLAIM, "a multiplier is negative, repeated or of no action")
        rounds, free_plays = self.index_bounds.rounds, self.index_bounds.free_plays
        width_squared, counts = self.forced_counts(end)
        surpluses = []
        for action, count in enumerate(counts):
            fewest = count - self.past.counts[action]
            best = self.cheap_rows[action][-1][1] - cell.rate  # the most surplus of one play
            bounds = [formulas.plain_surplus(best, fewest, rounds, REAL)]
            if best <= 0 and end is not None:
                bounds.append(-self.cost_of_exploring(action, cell.rate, end, width_squared))
            if action in multipliers:
                cases = [best + self.surplus_before_last_play(multipliers[action], cell, fewest)]
                if fewest <= free_plays:  # it may never be played in a constrained round
                    cases.append(formulas.plain_surplus(best, fewest, free_plays, REAL))
                bounds.append(max(cases))
            surpluses.append(bounds)
        return Fraction(formulas.total_of_surpluses(rounds, cell.rate, surpluses, REAL))

    def forced_counts(self, end: Fraction | None) -> tuple[Fraction, list[int]]:
        """In the round in which z was played: the least c²·ln clock, and each action's samples."""
        known = self.index_bounds
        counts = [past + known.opening_plays for past in self.past.counts]
        if end is None:
            return Fraction(0), counts
        clock = known.last_clock if self.scaled else known.first_clock
        # More samples mean a later round, whose bonuses force more again. Each pass is sound.
        for _ in range(1 if self.scaled else 4):
            squared = formulas.squared_width(known.c_squared, clock, REAL).lower
            counts = [
                max(count, ceil(formulas.forced_plays(squared, end, mean))) if end > mean else count
                for count, mean in zip(counts, self.least_means, strict=True)
            ]
            ahead = known.samples_minus_clock
            clock = formulas.earliest_clock(clock, sum(counts), ahead, known.last_clock, REAL)
        return squared, counts

    def cost_of_exploring(
        self, action: int, rate: Fraction, end: Fraction, width_squared: Fraction
    ) -> Fraction:
        """For an action that never pays more than ν: the loss from getting its index to `end`."""
        rows = [(reward, payoff) for reward, payoff in self.cheap_rows[action] if reward < end]
        prices = [formulas.exploration_price(rate, payoff, end, reward) for reward, payoff in rows]
        count = self.past.counts[action]
        deficit = formulas.deficit(end, self.past.means[action], REAL)
        cost = formulas.exploration_cost(min(prices, default=0), width_squared, count, deficit)
        return REAL.enclose(cost).lower  # exact costs would sum to an enormous denominator

    def surplus_before_last_play(self, last: LastPlay, cell: LevelCell, fewest: int) -> Fraction:
        """The most surplus of the plays before the last, if that one is in a constrained round."""
        known, follower, action = self.index_bounds, self.game.follower, last.action
        rewards = Slack(follower.columns[action], follower.denominator)
        per_play = best_row(self.game, action, last.weight, rewards) - cell.rate
        past = self.past.counts[action]
        past_total = past * self.past.means[action]

        def surplus(plays: int) -> Interval:
            level = cell.start
            if self.scaled:
                clock = plays + self.lead_in + known.clock_offset
                level = formulas.scaled_level(level, self.pivot, clock, known.last_clock, REAL)
            needed = formulas.rewards_needed(level, past + plays, past_total, known.width, REAL)
            return REAL.enclose(formulas.constrained_surplus(plays, per_play, last.weight, needed))

        # The number of plays is unknown. But the bound is concave in it, so on each side of the
        # witness's count it lies under the line through that count and its neighbour.
        least, most = formulas.plays_before_last(
            fewest, known.opening_plays, known.rounds, self.lead_in, REAL
        )
        near = min(most, max(least, last.plays))
        here = surplus(near)
        sides = (near + 1, most - near), (near - 1, near - least)
        ends = [formulas.secant(here, surplus(next_), steps) for next_, steps in sides if steps > 0]
        return max(value.upper for value in [here, *ends])


def unbeaten_rows(
    rewards: Matrix, payoffs: Matrix, action: int, sign: int = 1
) -> list[tuple[Fraction, Fraction]]:
    """Each row's reward to the follower and payoff to the leader, by rising payoff. A row is left
    out if another pays the leader no less and the follower no more (with a sign of −1, no less).
    """
    pairs = zip(rewards.columns[action], payoffs.columns[action], strict=True)
    kept: list[tuple[int, int]] = []
    for reward, payoff in sorted(pairs, key=lambda pair: sign * pair[0]):
        if not kept or payoff > kept[-1][1]:
            kept.append((reward, payoff))
    return [(Fraction(f, rewards.denominator), Fraction(u, payoffs.denominator)) for f, u in kept]
