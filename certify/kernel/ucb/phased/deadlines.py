"""The chance that 0/1 rewards miss a deadline: that the s-th 1 comes after the s-th stated play.

An action whose means are all at least p collects 1s no later than independent tosses of a coin
with the chance p, whatever the leader does. For those tosses the chance is counted exactly. That
is several times smaller than a bet's bound, which matters when c is small.
"""

from fractions import Fraction
from math import comb

from certify.kernel.interval import REAL, Interval
from certify.kernel.require import require
from certify.kernel.ucb.phased.values import Deadlines
from certify.model import limits


def _power(base: Fraction, exponent: int) -> Interval:
    result, square = REAL.enclose(1), REAL.enclose(base)
    while exponent:
        if exponent % 2:
            result *= square
        square, exponent = square * square, exponent // 2
    return result


def chance_of_a_miss(deadlines: Deadlines) -> Fraction:
    claim, plays, mean = "bounds.phased_witness.deadlines", deadlines.plays, deadlines.mean
    require(len(plays) <= limits.DEADLINES, claim, "are more than the limit")
    in_order = list(plays) == sorted(plays) and all(ones < due for ones, due in enumerate(plays))
    require(in_order and 0 < mean < 1, claim, "are out of order, or their mean is no chance")
    # Tosses that first miss the deadline after `ones` have exactly that many 1s by then. Count
    # all tosses with that many, and take away those that had missed an earlier deadline.
    first_misses: list[int] = []
    chance = REAL.enclose(0)
    for ones, due in enumerate(plays):
        earlier = (ways * comb(due - plays[at], ones - at) for at, ways in enumerate(first_misses))
        first_misses.append(comb(due, ones) - sum(earlier))
        chance += _power(mean, ones) * _power(1 - mean, due - ones) * first_misses[-1]
    # Rounding up to a share of 10⁻⁴⁰ keeps a vanishing chance from having endless digits.
    return (chance + 1).upper - 1
