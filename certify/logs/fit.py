"""Fit a game to a log: a range for each payoff that the log has seen, and the learner's history.

Each pair of actions is treated as an arm of its own. Its range holds the average of its pulls'
means at all times, and so its payoff, if that pair of actions has one payoff.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from fractions import Fraction
from itertools import groupby
from math import expm1
from math import log as ln
from pathlib import Path

import numpy as np

from certify.formats.tree import Node
from certify.formulas.betting import chance_for_rank, scaled_total
from certify.kernel.logs.means import proves_end, tally
from certify.kernel.logs.shares import BETS_ON_HIGH, BETS_ON_LOW
from certify.kernel.logs.values import RewardRange, Window
from certify.kernel.markets.values import Arm
from certify.logs.columns import Role
from certify.logs.reader import SortedLog, arrival_ranks, log_path, open_learner_log
from certify.logs.search import ln_odds
from certify.logs.settings import read_delta, read_range, read_wanted
from certify.model import job_limits
from certify.model.errors import InputError
from certify.model.instance import History
from certify.model.numbers import to_decimal
from certify.model.progress import Progress, silent

_ROLES: tuple[Role, ...] = ("arm", "reward", "time", "leader_action", "leader_reward")


@dataclass(frozen=True)
class PayoffRange:
    """An end without a bet is that of the declared range."""

    low: Fraction
    high: Fraction
    pulls: int = 0
    total: Fraction = Fraction(0)
    low_bet: Fraction | None = None
    high_bet: Fraction | None = None


Payoffs = Sequence[Sequence[PayoffRange]]


@dataclass(frozen=True)
class FittedGame:
    """Without the other side's actions, each table has one row, for whatever that side did."""

    path: Path | None
    sha256: str
    rows: int
    columns: Mapping[Role, str]
    range: RewardRange
    delta: Fraction
    arms: Sequence[Arm]
    leader_actions: Sequence[Arm]
    follower_payoffs: Payoffs
    leader_payoffs: Payoffs | None
    history: History
    only_zeros_and_ones: bool


def payoff_range(
    pulls: int, total: Fraction, declared: RewardRange, chance: Fraction
) -> PayoffRange:
    """Floats find each end's bet, and the kernel passes the end once it is rounded outward."""
    width = declared.high - declared.low
    scaled = float(scaled_total(total, pulls, declared.low, declared.high))
    cost = ln_odds(chance / (len(BETS_ON_HIGH) + len(BETS_ON_LOW)))

    def level(bet: Fraction) -> float:
        return expm1((scaled * ln(bet) - cost) / pulls) / float(bet - 1)

    bets = max(BETS_ON_HIGH, key=level), min(BETS_ON_LOW, key=level)
    found = [declared.low + width * Fraction(level(bet)) for bet in bets]
    # Enough digits to show the range's width, and no more.
    size, gap = (to_decimal(x, 1).adjusted() for x in (max(map(abs, found)), found[1] - found[0]))
    digits, ends = max(size - gap + 2, 3), []
    for bet, end, rounding in zip(bets, found, (ROUND_FLOOR, ROUND_CEILING), strict=True):
        end = Fraction(to_decimal(end, digits, rounding))
        proved = proves_end(Window(1, pulls, pulls, total, bet), end, declared, chance)
        ends.append((end, bet) if proved else None)
    low, high = ends[0] or (declared.low, None), ends[1] or (declared.high, None)
    return PayoffRange(low[0], high[0], pulls, total, low[1], high[1])


def _payoffs(log: SortedLog, role: Role, declared: RewardRange, delta: Fraction) -> Payoffs:
    cell = f"{'leader_action' if log.leader_actions else '0'} AS i, arm AS j"
    firsts = list(log.query(f"SELECT {cell}, min(moment) FROM pulls GROUP BY ALL ORDER BY i, j"))
    ranks = arrival_ranks(np.array([moment for _, _, moment in firsts]))
    unseen = PayoffRange(declared.low, declared.high)
    table = [[unseen] * len(log.arms) for _ in range(len(log.leader_actions) or 1)]
    found = log.query(f"SELECT {cell}, {role}, count(*) FROM pulls GROUP BY ALL ORDER BY i, j")
    for rank, ((i, j), rows) in zip(ranks, groupby(found, lambda row: row[:2]), strict=True):
        pulls, total = tally((Decimal(reward), count) for _, _, reward, count in rows)
        table[i][j] = payoff_range(pulls, total, declared, chance_for_rank(delta, rank))
    return table


def _history(payoffs: Payoffs) -> History:
    columns = list(zip(*payoffs, strict=True))
    counts = [sum(cell.pulls for cell in column) for column in columns]
    totals = (sum((cell.total for cell in column), Fraction(0)) for column in columns)
    return History(tuple(counts), tuple(t / n for t, n in zip(totals, counts, strict=True)))


def fit_log(
    source: object, given: Mapping[str, Node], from_flags: bool, progress: Progress = silent
) -> FittedGame:
    """`given` may hold `range`, `leader_range`, `delta` and the names of columns."""
    declared, delta = read_range(given.get("range")), read_delta(given.get("delta"))
    ranges: dict[Role, RewardRange] = {
        "reward": declared,
        "leader_reward": read_range(given.get("leader_range"), declared),
    }
    with open_learner_log(source, read_wanted(given, _ROLES, from_flags), ranges, progress) as log:
        if max(len(log.leader_actions), 2) * len(log.arms) > job_limits.FITTED_PAYOFFS:
            raise InputError(
                f"{log_path(source) or 'log'}: has {len(log.arms):,} arms and "
                f"{len(log.leader_actions):,} actions of the other side; a fitted game is limited "
                f"to {job_limits.FITTED_PAYOFFS:,} pairs of them"
            )
        progress("fitting the payoffs", 0, 1)
        roles = [role for role in ranges if role in log.names]
        tables = {role: _payoffs(log, role, ranges[role], delta / len(roles)) for role in roles}
        ((others,),) = log.query("SELECT count(*) FROM pulls WHERE reward::DOUBLE NOT IN (0, 1)")
        return FittedGame(
            log_path(source),
            log.sha256,
            log.rows,
            log.names,
            declared,
            delta,
            log.arms,
            log.leader_actions,
            tables["reward"],
            tables.get("leader_reward"),
            _history(tables["reward"]),
            not others,
        )
