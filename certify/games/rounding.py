"""Searching integers, and turning floats into short rationals."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import ceil, floor

from certify.model.game import Matrix, Mixture
from certify.model.numbers import to_decimal


def last_true(holds: Callable[[int], bool], low: int, high: int) -> int:
    """The end of a run of truth from `low`, which is taken to hold. Costs log(answer − low)."""
    step = 1
    while low < high and holds(trial := min(high, low + step)):
        low, step = trial, 2 * step
    high = min(high, low + step - 1)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if holds(middle) else (low, middle - 1)
    return low


def first_true(holds: Callable[[int], bool], guess: int, low: int, high: int) -> int:
    """A start of truth near `guess`. `high` is taken to hold."""
    guess = max(low, min(high, guess))
    if guess == high or holds(guess):
        return -last_true(lambda negated: holds(-negated), -guess, -low)
    return last_true(lambda count: not holds(count), guess, high - 1) + 1


def power_below(value: Fraction) -> Fraction:
    """A power of ten within a factor of ten of a positive value."""
    return Fraction(10) ** to_decimal(value, 1).adjusted()


def rounded_down(value: Fraction, step: Fraction) -> Fraction:
    return floor(value / step) * step


def rounded_up(value: Fraction, step: Fraction) -> Fraction:
    return ceil(value / step) * step


def shortened(total: Fraction, payoffs: Matrix, above: Fraction | None = None) -> Fraction:
    """A lower bound with fewer digits. It stays above `above`, if it was."""
    size = payoffs.most() - payoffs.least() or Fraction(1)
    short = rounded_down(total, power_below(size) / 10**6)
    crosses = above is not None and short <= above <= total
    return total if crosses or total.denominator <= short.denominator else short


def decimal_of(value: float) -> Fraction:
    return Fraction(repr(float(value)))


def rounded_mixture(mix: Sequence[Fraction], parts: int) -> Mixture:
    """The nearest mixture in multiples of 1/parts."""
    shares = [floor(weight * parts) for weight in mix]
    by_remainder = sorted(range(len(mix)), key=lambda row: shares[row] - mix[row] * parts)
    for row in by_remainder[: parts - sum(shares)]:
        shares[row] += 1
    return tuple(Fraction(share, parts) for share in shares)
