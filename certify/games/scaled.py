"""A game in floats. Payoffs are shifted and scaled to about [0, 1], so none can overflow."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certify.model.game import Matrix

Floats = NDArray[Any]
Integers = NDArray[np.object_]  # of Python integers


def integers(matrix: Matrix) -> Integers:
    """The numerators, with one row per leader action."""
    return np.array(matrix.columns, dtype=object).T


@dataclass(frozen=True)
class Unit:
    shift: Fraction
    size: Fraction

    @staticmethod
    def covering(values: Iterable[Fraction], at_least: Fraction = Fraction(0)) -> "Unit":
        points = list(values)
        return Unit(min(points), max(max(points) - min(points), at_least) or Fraction(1))

    def point(self, value: Fraction) -> float:
        return float((value - self.shift) / self.size)

    def points(self, values: Iterable[Fraction]) -> Floats:
        return np.array([self.point(value) for value in values])

    def length(self, value: Fraction) -> float:
        return float(value / self.size)

    def exact(self, point: Fraction) -> Fraction:
        return self.shift + point * self.size

    def matrix(self, matrix: Matrix) -> Floats:
        shift, size = self.shift * matrix.denominator, self.size * matrix.denominator
        moved = (integers(matrix) * shift.denominator - shift.numerator) * size.denominator
        return np.asarray(moved / (shift.denominator * size.numerator), dtype=float)


def unit_of(matrix: Matrix) -> Unit:
    return Unit.covering([matrix.least(), matrix.most()])
