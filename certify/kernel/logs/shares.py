"""How one arm's chance of a false claim is shared among all the tests that a search may try.

The shares are fixed before any log is seen, and add up to at most 1. So a search may try every
test, on a log of any length, and report the best. A test that is not listed has the share 0.
"""

from fractions import Fraction

MOST_PULLS = 2**32
_EARLY = 2**16  # most arms of most logs end before this pull, so earlier tests get more

# The four kinds of test behind an alarm.
HIGH_FROM_THE_START = Fraction(2, 10)
HIGH_LATER = Fraction(1, 10)
LOW_LATER = Fraction(5, 10)
COMPARISON = Fraction(2, 10)


def _bets(sign: int, favoured: range) -> dict[Fraction, Fraction]:
    return {
        (1 + Fraction(2) ** power) ** sign: Fraction(3 if power in favoured else 1, 40)
        for power in range(-10, 10)
    }


# A high window is usually long, which suits small bets. A low one ends as soon as it can.
BETS_ON_HIGH = _bets(1, range(-6, 4))
BETS_ON_LOW = _bets(-1, range(-2, 8))
STAKES = {Fraction(1, 2**power): Fraction(1, 16) for power in range(1, 17)}


def start_odds(skipped: int) -> int:
    """One over the share of a window that skips 1 or more pulls. Round numbers get more."""
    odd_part = skipped // (skipped & -skipped)
    return odd_part * (96 if skipped < _EARLY else 384)


def window_share(skipped: int, bet: Fraction) -> Fraction:
    """The share of a bet that begins after an arm's first `skipped` pulls."""
    high, low = BETS_ON_HIGH.get(bet, 0), BETS_ON_LOW.get(bet, 0)
    if skipped == 0:
        return HIGH_FROM_THE_START * high
    if skipped >= MOST_PULLS:
        return Fraction(0)
    return (HIGH_LATER * high + LOW_LATER * low) / start_odds(skipped)


def is_milestone(pulls: int) -> bool:
    """Whether the count is one of the eight in each doubling that have four binary digits."""
    return pulls >= 2**8 and pulls < 16 * (pulls & -pulls)


def comparison_odds(split: int) -> int:
    """One over the share of a comparison. A doubling has 8 splits, each with 8 ends."""
    return 8 * 8 * (12 if split < _EARLY else 48)


def comparison_share(split: int, end: int) -> Fraction:
    """The share of comparing an arm's first `split` pulls with the rest of its first `end`."""
    listed = is_milestone(split) and is_milestone(end) and split < end <= 2 * split < MOST_PULLS
    return COMPARISON / comparison_odds(split) if listed else Fraction(0)
