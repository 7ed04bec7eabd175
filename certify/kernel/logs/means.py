"""What counts and sums of rewards prove about the means behind them.

A window's mean is the average, over its pulls, of each reward's expectation given all that came
before it. Each function takes the chance that it may spend, and shares it as shares.py says.
"""

from collections.abc import Iterable
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction

from certify.formulas.betting import evidence, gap_evidence, scaled_total
from certify.kernel.interval import is_positive
from certify.kernel.logs.shares import BETS_ON_HIGH, BETS_ON_LOW, comparison_share, window_share
from certify.kernel.logs.values import Alarm, RewardRange, Window

_EXACT = Context(prec=MAX_PREC)


def tally(rewards: Iterable[tuple[Decimal, int]]) -> tuple[int, Fraction]:
    """The number and the exact sum of rewards that are given with their counts."""
    pulls, total = 0, Decimal(0)
    for reward, count in rewards:
        pulls += count
        total = _EXACT.fma(reward, count, total)
    return pulls, Fraction(total)


def _bet_wins(window: Window, level: Fraction, limits: RewardRange, chance: Fraction) -> bool:
    """Whether the window's bet has multiplied its stake by more than 1/chance."""
    bet = window.bet
    if bet is None or not chance or not limits.low < level < limits.high:
        return False
    total = scaled_total(window.total, window.pulls, limits.low, limits.high)
    scaled_level = scaled_total(level, 1, limits.low, limits.high)
    return is_positive(
        lambda real: evidence(total, window.pulls, scaled_level, bet, real) + real.ln(chance)
    )


def proves_fall(
    alarm: Alarm, skipped: tuple[int, int], limits: RewardRange, chance: Fraction
) -> bool:
    """`skipped` holds the number of the arm's pulls before each of the two windows."""
    earlier, later = alarm.earlier, alarm.later
    if not (earlier.pulls and later.pulls and skipped[0] + earlier.pulls <= skipped[1]):
        return False
    if earlier.bet in BETS_ON_HIGH and later.bet in BETS_ON_LOW:
        return all(
            _bet_wins(window, alarm.level, limits, chance * window_share(before, window.bet))
            for window, before in zip((earlier, later), skipped, strict=True)
            if window.bet
        )
    # Without bets, the arm's first pulls are compared with those that follow at once.
    share = comparison_share(earlier.pulls, earlier.pulls + later.pulls)
    gap = (earlier.average - later.average) / (limits.high - limits.low)
    return (
        (earlier.bet, later.bet, skipped) == (None, None, (0, earlier.pulls))
        and alarm.level == (earlier.average + later.average) / 2
        and gap > 0
        and share > 0
        and is_positive(
            lambda real: gap_evidence(gap, earlier.pulls, later.pulls) + real.ln(chance * share)
        )
    )


def proves_end(window: Window, end: Fraction, limits: RewardRange, chance: Fraction) -> bool:
    """Whether the mean of all pulls so far is above `end`, or below it if the bet is below 1."""
    bets = BETS_ON_HIGH | BETS_ON_LOW
    return window.bet in bets and _bet_wins(window, end, limits, chance / len(bets))
