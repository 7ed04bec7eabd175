"""UCB's choice without noise, where floats cannot tell two indices apart.

With u = 2⁻⁵³, a mean is off by at most 6u·M, where M bounds every reward: one rounding per
payoff, 2u for Kahan's sum, and three for the history and the division. A bonus is off by at most
8u of itself, and their sum by u more. So a lead above 32u·(M + √(c²·ln t)) is real. Any smaller
one is settled here: in the loop if the counts are equal, as in every tie, or else in Python.
"""

from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np

from certify.followers.compiled import Integers, step
from certify.followers.estimates import Estimates, index_of
from certify.model import limits
from certify.model.errors import Undecided

_ROUNDING = 2.0**-48
_UNDERFLOW = 1e-150  # a c² too small for a float hides a bonus below this
_LIMB = 24  # bits; limits.SIMULATED_ROUNDS of them add up within 62
_MOST_LIMBS = 64


class ExactSums(NamedTuple):
    """Each action's rewards over one denominator, in limbs that are carried only to compare."""

    sums: Integers  # action, limb
    rewards: Integers  # move, action, limb


def exact_sums(past: Sequence[Fraction], rewards: Sequence[Sequence[Fraction]]) -> ExactSums:
    """With no limbs, if the numbers are so long that each round would pay for them."""
    rows, common = [past, *rewards], 1
    for denominator in {value.denominator for row in rows for value in row}:
        if common.bit_length() <= _LIMB * _MOST_LIMBS:
            common = lcm(common, denominator)
    whole = [[int(value * common) for value in row] for row in rows]
    bits = max(common.bit_length(), *(value.bit_length() for row in whole for value in row))
    count = -(-bits // _LIMB) if bits <= _LIMB * _MOST_LIMBS else 0
    limbs = np.array([[_limbs(value, count) for value in row] for row in whole], np.int64)
    return ExactSums(limbs[0].copy(), limbs[1:].copy())


def _limbs(value: int, count: int) -> list[int]:
    sign = -1 if value < 0 else 1
    return [sign * ((abs(value) >> (_LIMB * place)) % 2**_LIMB) for place in range(count)]


@step
def doubt(largest_reward: float, scale: float) -> float:
    """A lead of this much or less may be an artefact of rounding."""
    return _ROUNDING * (largest_reward + scale) + _UNDERFLOW


@step
def add_exactly(exact: ExactSums, move: int, action: int) -> None:
    for place in range(exact.sums.shape[1]):
        exact.sums[action, place] += exact.rewards[move, action, place]


@step
def _has_larger_sum(exact: ExactSums, action: int, other: int) -> bool:
    carry, remainders = 0, 0
    for place in range(exact.sums.shape[1]):
        carry += exact.sums[action, place] - exact.sums[other, place]
        remainders |= carry & (2**_LIMB - 1)
        carry >>= _LIMB
    return carry > 0 or (carry == 0 and remainders > 0)


@step
def settle_equal_counts(
    exact: ExactSums, estimates: Estimates, scale: float, seeming: int, margin: float
) -> int:
    """The true best of the actions within `margin` of the seeming best, or −1 to ask Python."""
    best, least = -1, index_of(estimates, scale, seeming)
    for action in range(len(estimates.counts)):
        if least - index_of(estimates, scale, action) <= margin:
            if estimates.counts[action] != estimates.counts[seeming] or not exact.sums.shape[1]:
                return -1
            if best < 0 or _has_larger_sum(exact, action, best):
                best = action
    return best


def exact_choice(
    counts: Sequence[int], means: Sequence[Fraction], c_squared: Fraction, clock: int
) -> int:
    """The lowest action with the largest mean + √(c²·ln clock / N), for a clock above 1."""
    best = 0
    for action in range(1, len(counts)):
        lead, fewer = means[action] - means[best], counts[best] - counts[action]
        if lead * fewer >= 0:
            wins = lead > 0 or fewer > 0
        else:
            decides = _outweighs_bonus(abs(lead), counts[action], counts[best], c_squared, clock)
            wins = decides == (lead > 0)
        if wins:
            best = action
    return best


def _outweighs_bonus(lead: Fraction, a: int, b: int, c_squared: Fraction, clock: int) -> bool:
    """Whether lead > √(c²·ln clock)·|1/√a − 1/√b|. They differ: the logarithm is transcendental.

    Squared and rearranged, the right side has no subtraction, so its few correctly rounded
    steps leave it right in all but the last two digits.
    """
    left = lead**2 * a * b / (c_squared * (a - b) ** 2)
    digits = 40
    while digits <= limits.PRECISION_DIGITS:
        with localcontext(Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)):
            right = Fraction(Decimal(clock).ln() / (a + b + 2 * Decimal(a * b).sqrt()))
        if abs(left - right) * 10 ** (digits - 3) > right:
            return left > right
        digits *= 2
    raise Undecided(f"two indices agree to {limits.PRECISION_DIGITS:,} digits")
