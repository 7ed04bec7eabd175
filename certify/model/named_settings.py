"""The settings of a follower that is only simulated."""

from dataclasses import dataclass
from fractions import Fraction

from certify.model.instance import Settings


@dataclass(frozen=True)
class NamedSettings(Settings):
    """The kernel proves nothing of such a follower, but a guard's certificate records it."""

    name: str
    values: tuple[tuple[str, Fraction | tuple[Fraction, ...]], ...] = ()

    @property
    def kind(self) -> str:
        return self.name
