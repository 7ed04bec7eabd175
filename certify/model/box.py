"""Payoffs that are only known to lie in ranges."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import gcd

from certify.model.errors import FieldError
from certify.model.game import Game, Matrix
from certify.model.numbers import short


def _cells(low: Matrix, high: Matrix) -> list[list[tuple[int, int]]]:
    """Both ends of each cell, by column, over the product of the two denominators."""
    return [
        [(a * high.denominator, b * low.denominator) for a, b in zip(*pair, strict=True)]
        for pair in zip(low.columns, high.columns, strict=True)
    ]


def reduced(columns: Sequence[Sequence[int]], denominator: int) -> Matrix:
    common = gcd(denominator, *(gcd(*column) for column in columns))
    return Matrix(tuple(tuple(n // common for n in c) for c in columns), denominator // common)


def _middle(low: Matrix, high: Matrix) -> Matrix:
    sums = [[a + b for a, b in column] for column in _cells(low, high)]
    return reduced(sums, 2 * low.denominator * high.denominator)


@dataclass(frozen=True)
class Box:
    """Every game whose payoffs lie between those of `lower` and `upper`, cell by cell.

    `delta` is the chance that the true game lies outside, as when the ranges come from a log.
    """

    lower: Game
    upper: Game
    delta: Fraction = Fraction(0)

    def __post_init__(self) -> None:
        if not 0 <= self.delta < 1:
            raise FieldError("uncertainty.delta", "is a chance of failure: write one from 0 to 1")
        for side in ("leader", "follower"):
            cells = _cells(getattr(self.lower, side), getattr(self.upper, side))
            if any(low > high for column in cells for low, high in column):
                raise FieldError(f"{side}_payoffs", "a range must go from low to high")

    def middle(self) -> Game:
        """The game that simulations play and searches start from. No claim is about it alone."""
        return replace(
            self.lower,
            leader=_middle(self.lower.leader, self.upper.leader),
            follower=_middle(self.lower.follower, self.upper.follower),
        )

    def corner(self, lowered: Collection[int]) -> Game:
        """The leader's payoffs are low. So are the follower's for these actions, and no others."""
        low, high = self.lower.follower, self.upper.follower
        columns = [
            [ends[action not in lowered] for ends in column]
            for action, column in enumerate(_cells(low, high))
        ]
        return replace(self.lower, follower=reduced(columns, low.denominator * high.denominator))

    @property
    def doubt(self) -> str:
        """What every claim about the true game must add."""
        return f" that hold with probability {short(1 - self.delta)}" if self.delta else ""
