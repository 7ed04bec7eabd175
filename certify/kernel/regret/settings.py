"""The setting that every follower with a regret bound has."""

from dataclasses import dataclass
from fractions import Fraction

from certify.model.errors import FieldError
from certify.model.instance import Settings


@dataclass(frozen=True, kw_only=True)
class Ranged(Settings):
    """A follower that scales each reward from `range` to [0, 1] before it learns from it."""

    range: tuple[Fraction, Fraction]

    def __post_init__(self) -> None:
        if self.range[0] >= self.range[1]:
            raise FieldError("follower.range", "must go from the least reward to a greater one")

    @property
    def width(self) -> Fraction:
        return self.range[1] - self.range[0]
