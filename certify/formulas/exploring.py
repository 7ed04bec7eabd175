"""What the proofs about every follower that explores at random have in common."""

from fractions import Fraction

from certify.formulas.numbers import Number

# exp(y) ≤ 1 + y + CURVATURE·y² for every y ≤ 1. The least such constant is e − 2.
CURVATURE = Fraction(18, 25)


def explored(explore: Number, intended: Number, average: Number) -> Number:
    """A round's mean payoff, if a uniformly drawn action sometimes replaces the intended one."""
    return (1 - explore) * intended + explore * average
