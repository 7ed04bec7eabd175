"""UCB's choice without noise, where floats cannot tell two indices apart.

With u = 2⁻⁵³, a mean is off by at most 6u·M, where M bounds every reward: one rounding per
payoff, 2u for Kahan's sum, and three for the history and the division. A bonus is off by at most
8u of itself, and their sum by u more. So a lead above 32u·(M + √(c²·ln t)) is real. Any smaller
one is settled here: in the loop if the counts are equal, as in every tie, or else in Python.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import lcm
from typing import Any, NamedTuple

from certify.followers.compiled import Draws, Integers, step, zeros
from certify.followers.estimates import index_of, largest_index
from certify.followers.protocol import CLOSE_CALL, Player, Setup
from certify.followers.ucb.player import UcbPlayer, bonus_scale, new_ucb
from certify.model import limits
from certify.model.errors import Undecided

_ROUNDING = 2.0**-48
_UNDERFLOW = 1e-150  # a c² too small for a float hides a bonus below this
_LIMB = 24  # bits; job_limits.SIMULATED_ROUNDS of them add up within 62
_MOST_LIMBS = 64


class ExactUcbPlayer(NamedTuple):
    """Also sums each action's rewards over one denominator, in limbs that carry only to compare."""

    ucb: UcbPlayer
    largest_reward: float
    sums: Integers  # by action and limb
    rewards: Integers  # by move, action and limb

    def foresee(self, watched: bool) -> int:
        scale = bonus_scale(self.ucb)
        action, lead = largest_index(self.ucb.estimates, scale)
        doubt = _ROUNDING * (self.largest_reward + scale) + _UNDERFLOW
        return action if lead > doubt else _settle_equal_counts(self, scale, action, doubt)

    def draw(self, likeliest: int, draws: Draws) -> int:
        return likeliest

    def learn(self, move: int, action: int, reward: float) -> None:
        self.ucb.learn(move, action, reward)
        row = move if len(self.rewards) > 1 else 0
        for place in range(self.sums.shape[1]):
            self.sums[action, place] += self.rewards[row, action, place]

    def lead(self, target: int) -> float:
        return self.ucb.lead(target)


def start(setup: Setup) -> Player:
    """It keeps no limbs if the numbers are so long that each round would pay for them."""
    if setup.rewards is None:
        return new_ucb(setup)
    past = setup.instance.past
    rows, common = [_past_sums(setup), *setup.rewards], 1
    for denominator in {value.denominator for row in rows for value in row}:
        if common.bit_length() <= _LIMB * _MOST_LIMBS:
            common = lcm(common, denominator)
    whole = [[int(value * common) for value in row] for row in rows]
    bits = max(common.bit_length(), *(value.bit_length() for row in whole for value in row))
    count = -(-bits // _LIMB) if bits <= _LIMB * _MOST_LIMBS else 0
    limbs = zeros(len(rows), len(past.counts), count, of=int)
    limbs[:] = [[_limbs(value, count) for value in row] for row in whole]
    largest = max(abs(value) for row in (past.means, *setup.rewards) for value in row)
    return ExactUcbPlayer(new_ucb(setup), float(largest), limbs[0], limbs[1:])


def _past_sums(setup: Setup) -> list[Fraction]:
    past = setup.instance.past
    return [count * mean for count, mean in zip(past.counts, past.means, strict=True)]


def _limbs(value: int, count: int) -> list[int]:
    sign = -1 if value < 0 else 1
    return [sign * ((abs(value) >> (_LIMB * place)) % 2**_LIMB) for place in range(count)]


@step
def _has_larger_sum(exact: ExactUcbPlayer, action: int, other: int) -> bool:
    carry, remainders = 0, 0
    for place in range(exact.sums.shape[1]):
        carry += exact.sums[action, place] - exact.sums[other, place]
        remainders |= carry & (2**_LIMB - 1)
        carry >>= _LIMB
    return carry > 0 or (carry == 0 and remainders > 0)


@step
def _settle_equal_counts(exact: ExactUcbPlayer, scale: float, seeming: int, margin: float) -> int:
    """The true best of the actions within `margin` of the seeming best, if their counts agree."""
    estimates = exact.ucb.estimates
    best, least = -1, index_of(estimates, scale, seeming)
    for action in range(len(estimates.counts)):
        if least - index_of(estimates, scale, action) <= margin:
            if estimates.counts[action] != estimates.counts[seeming] or not exact.sums.shape[1]:
                return CLOSE_CALL
            if best < 0 or _has_larger_sum(exact, action, best):
                best = action
    return best


def settle(setup: Setup, plays: Integers) -> int:
    rewards, sums, counts = setup.rewards or (), _past_sums(setup), list(setup.instance.past.counts)
    for move, action in zip(*plays.nonzero(), strict=True):
        counts[action] += (times := int(plays[move, action]))
        sums[action] += times * rewards[move % len(rewards)][action]
    means = [total / count for total, count in zip(sums, counts, strict=True)]
    clock = sum(counts) + setup.values["ahead"]
    return exact_choice(counts, means, setup.values["c_squared"], clock)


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

    Squared and rearranged, the right side has no subtraction, so its few rounded steps leave it
    right in all but the last ten digits. The kernel takes its logarithms from another library.
    """
    left = lead**2 * a * b / (c_squared * (a - b) ** 2)
    digits = 40
    while digits <= limits.PRECISION_DIGITS:
        real = _context(digits)
        right = real.ln(clock) / (a + b + 2 * real.sqrt(a * b))
        difference = real.mpf(left.numerator) / left.denominator - right
        if abs(difference) * 10 ** (digits - 10) > right:
            return bool(difference > 0)
        digits *= 2
    raise Undecided(f"two indices agree to {limits.PRECISION_DIGITS:,} digits")


@cache
def _context(digits: int) -> Any:
    """A private one, since mpmath's global precision belongs to the user."""
    from mpmath import MPContext

    context = MPContext()
    context.dps = digits
    return context
