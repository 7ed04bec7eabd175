"""The reward that a platform expects from a report, exactly, as mean ± √width_squared.

GGTM knows the weights θ of the features, so its width is 0. OptGTM estimates them for each arm.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from math import gcd
from operator import mul
from typing import NamedTuple

from certify.formulas.grim_trigger import updated_inverse, whole_lead_signs
from certify.kernel.interval import Interval
from certify.kernel.markets.values import ExactVector
from certify.model import limits
from certify.model.errors import Undecided
from certify.model.numbers import as_integers


class TooClose(Exception):
    """A comparison needs more digits than this pass over the log has."""


def is_above_zero(value: Interval) -> bool:
    if value.low <= 0 < value.high:
        raise TooClose
    return value.low > 0


class Score(NamedTuple):
    mean: Fraction
    width_squared: Fraction | int

    def beats(self, other: "Score", tolerance: Fraction) -> bool:
        """Whether this upper index exceeds the other by more than the tolerance. Ties are exact."""
        lead = self.mean - other.mean - tolerance
        if self.width_squared == other.width_squared:
            return lead > 0
        (top, own, rival), bottom = _over_one(lead, self.width_squared, other.width_squared)
        return all(sign > 0 for sign in whole_lead_signs(top, own, rival, bottom))


def _over_one(*values: Fraction | int) -> tuple[list[int], int]:
    """Numerators over one denominator, which spares every later step a gcd."""
    bottom = 1
    for value in values:
        bottom *= value.denominator // gcd(bottom, value.denominator)
    return [value.numerator * (bottom // value.denominator) for value in values], bottom


def _dot(left: Sequence[int], right: Sequence[int]) -> int:
    return sum(map(mul, left, right))


class KnownTheta:
    """GGTM's v = ⟨θ, x⟩."""

    def __init__(self, theta: Sequence[Fraction]) -> None:
        self.theta, self.scale = as_integers(theta)

    def score(self, report: ExactVector) -> Score:
        x, scale = report
        return Score(Fraction(_dot(self.theta, x), self.scale * scale), 0)

    def learn(self, report: ExactVector, reward: Fraction) -> None:
        pass


class Ridge:
    """One arm's ridge regression of its rewards r on its reports x, from V = λI + Σxxᵀ and Σxr.

    V⁻¹ = top/bottom is kept in lowest terms, so it is never longer than d entries of V are. For
    decimals that length grows with the logarithm of the number of pulls.
    """

    def __init__(self, features: int, radius: Fraction, penalty: Fraction = Fraction(1)) -> None:
        self.bottom, diagonal = penalty.as_integer_ratio()
        self.top = [[diagonal * (j == k) for k in range(features)] for j in range(features)]
        self.moments = ExactVector([0] * features, 1)  # Σxr
        self.radius_squared = radius * radius

    def score(self, report: ExactVector) -> Score:
        x, scale = report
        direction = [_dot(row, x) for row in self.top]
        bottom = self.bottom * scale
        return Score(
            Fraction(_dot(direction, self.moments.numerators), bottom * self.moments.denominator),
            self.radius_squared * Fraction(_dot(direction, x), bottom * scale),
        )

    def learn(self, report: ExactVector, reward: Fraction) -> None:
        x, scale = report
        top, bottom = updated_inverse(self.top, self.bottom, x, scale)
        common = gcd(bottom, *chain(*top))
        self.top, self.bottom = [[n // common for n in row] for row in top], bottom // common
        (old, new), total = _over_one(Fraction(1, self.moments.denominator), reward / scale)
        sums = [old * m + new * part for m, part in zip(self.moments.numerators, x, strict=True)]
        self.moments = ExactVector(sums, total)
        if max(self.bottom, total).bit_length() * 3 > limits.LOG_INVERSE_DIGITS * 10:
            raise Undecided(
                f"OptGTM's exact estimate needs more than {limits.LOG_INVERSE_DIGITS:,} digits; "
                "log fewer features, or shorter decimals"
            )
