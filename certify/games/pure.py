"""An action as a mixture."""

from fractions import Fraction

from certify.model.game import Mixture


def pure(action: int, size: int) -> Mixture:
    zero = (Fraction(0),)
    return zero * action + (Fraction(1),) + zero * (size - action - 1)
