"""A certificate's witnesses, in the shape that the Coq theory takes. Coq trusts none of them."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from certify.formulas.bounds import exploration_price, forced_plays
from certify.games.rounding import power_below, rounded_down
from certify.kernel.game.duality import Slack, best_row
from certify.kernel.interval import REAL
from certify.kernel.require import needed
from certify.kernel.ucb.ceiling import CeilingByCells
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.kernel.ucb.values import LastPlay, LevelCell, LockIn, Streak, UcbBounds
from certify.model.instance import Instance


def plays_along(instance: Instance, path: Iterable[Streak]) -> list[int]:
    """Each action's plays in the opening and then on this path."""
    plays = [min(instance.opening, 1)] * instance.game.n
    for streak in path:
        plays[streak.action] += streak.rounds
    return plays


@dataclass(frozen=True)
class Box:
    """Each action's plays in rounds 1..τ."""

    low: list[int]
    high: list[int]


def switch_box(instance: Instance, target: int, tau: int, lock_in: LockIn) -> Box:
    if lock_in.switch:
        pairs = zip(lock_in.switch.counts, instance.past.counts, strict=True)
        plays = [count - past for count, past in pairs]
        return Box(plays, plays)
    rivals = needed(lock_in.exploration, "lock_in.exploration")
    low, high = list(rivals.fewest), list(rivals.most)
    low.insert(target, max(min(instance.opening, 1), tau - sum(rivals.most)))
    high.insert(target, tau - sum(rivals.fewest))
    return Box(low, high)


@dataclass(frozen=True)
class OutlookNumbers:
    warm_up: int
    width: Fraction
    c_squared: Fraction
    shortfalls: list[Fraction]


def outlook_numbers(instance: Instance, warm_up: int) -> OutlookNumbers:
    index_bounds = IndexBounds(instance, warm_up)
    shortfalls = [index_bounds.shortfall(action) for action in range(instance.game.n)]
    return OutlookNumbers(warm_up, index_bounds.width, index_bounds.c_squared, shortfalls)


@dataclass(frozen=True)
class Account:
    """A bound on one action's surplus, and the constructor of Coq's `Reason` for it."""

    surplus: Fraction
    reason: str
    arguments: tuple[Fraction | int, ...] = ()


@dataclass(frozen=True)
class CellAccounts:
    start: Fraction
    rate: Fraction
    forced: list[list[int]]
    accounts: list[Account]


class _Accountant(CeilingByCells):
    """The kernel keeps only a cell's total. Coq needs the steps that led to it."""

    def stages(self, end: Fraction | None) -> list[list[int]]:
        index_bounds = self.index_bounds
        final = self.forced_counts(end)[1]
        stages = [[past + index_bounds.opening_plays for past in index_bounds.past.counts]]
        while end is not None and sum(stages[-1]) < sum(final):
            clock = max(
                index_bounds.first_clock, sum(stages[-1]) - index_bounds.samples_minus_clock
            )
            clock = index_bounds.last_clock if self.scaled else min(index_bounds.last_clock, clock)
            squared = (index_bounds.c_squared * REAL.ln(clock)).lower
            counts = [
                max(count, ceil(forced_plays(squared, end, mean))) if end > mean else count
                for count, mean in zip(stages[-1], self.least_means, strict=True)
            ]
            if counts == stages[-1]:
                raise RuntimeError("the kernel forces plays that the Coq export cannot justify")
            stages.append(counts)
        return stages[1:]

    def _last_play(self, last: LastPlay, cell: LevelCell, best: Fraction, fewest: int) -> Account:
        index_bounds, follower = self.index_bounds, self.game.follower
        cases = [best + self.surplus_before_last_play(last, cell, fewest)]
        if fewest <= index_bounds.free_plays:
            cases += [best * fewest, best * index_bounds.free_plays]
        rewards = Slack(follower.columns[last.action], follower.denominator)
        per_play = best_row(self.game, last.action, last.weight, rewards) - cell.rate
        near = min(
            index_bounds.rounds - self.lead_in,
            max(index_bounds.opening_plays, fewest - 1, last.plays),
        )
        return Account(max(cases), "LastPlay", (last.weight, per_play, near))

    def accounts(self, cell: LevelCell, end: Fraction | None) -> list[Account]:
        squared, counts = self.forced_counts(end)
        multipliers = {last.action: last for last in cell.multipliers}
        accounts = []
        for action, (count, rows) in enumerate(zip(counts, self.cheap_rows, strict=True)):
            fewest, best = count - self.index_bounds.past.counts[action], rows[-1][1] - cell.rate
            options = [Account(best * (self.index_bounds.rounds if best > 0 else fewest), "Plain")]
            if best <= 0 and end is not None:
                prices = [exploration_price(cell.rate, u, end, f) for f, u in rows if f < end]
                cost = self.cost_of_exploring(action, cell.rate, end, squared)
                options.append(Account(-cost, "Exploring", (min(prices, default=Fraction(0)),)))
            if action in multipliers:
                options.append(self._last_play(multipliers[action], cell, best, fewest))
            accounts.append(min(options, key=lambda option: option.surplus))
        return accounts


def _loosened(accounts: list[Account], allowed: Fraction) -> list[Account]:
    """Share out the room under the ceiling, so that Coq needs few digits for each comparison."""
    share = (allowed - sum(account.surplus for account in accounts)) / (2 * len(accounts))
    if share <= 0:
        return accounts
    step = power_below(share / 2)
    return [Account(rounded_down(a.surplus + share, step), a.reason, a.arguments) for a in accounts]


@dataclass(frozen=True)
class CeilingAccounts:
    index_bounds: OutlookNumbers
    scaled: bool
    pivot: Fraction
    last_log: Fraction
    cells: list[CellAccounts]


def ceiling_accounts(instance: Instance, bounds: UcbBounds) -> CeilingAccounts:
    witness = needed(bounds.ceiling_witness, "bounds.ceiling_witness")
    starts = [cell.start for cell in witness.cells]
    accountant = _Accountant(instance, witness.warm_up, witness.scaled, starts[0])
    cells = [
        CellAccounts(
            cell.start,
            cell.rate,
            accountant.stages(end),
            _loosened(accountant.accounts(cell, end), bounds.ceiling - instance.rounds * cell.rate),
        )
        for cell, end in zip(witness.cells, [*starts[1:], None], strict=True)
    ]
    last_log = REAL.ln(accountant.index_bounds.last_clock).upper
    index_bounds = outlook_numbers(instance, witness.warm_up)
    return CeilingAccounts(index_bounds, witness.scaled, accountant.pivot, last_log, cells)
