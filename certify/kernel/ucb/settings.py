"""The settings of a UCB follower."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from certify.model.errors import FieldError
from certify.model.instance import Instance, Settings

Clock = Literal["round", "pulls"]
Library = Literal["river", "mabwiser", "smpybandits"]


@dataclass(frozen=True)
class Ucb(Settings):
    """Plays the largest mean + √(c²·ln clock / N). Only c² is ever needed, and it is rational."""

    c_squared: tuple[Fraction, Fraction]  # the ends of a range; equal for a single c
    clock: Clock = "round"
    library: Library | None = None

    kind = "ucb"
    opens_in_order = True

    def __post_init__(self) -> None:
        if not 0 < self.c_squared[0] <= self.c_squared[1]:
            raise FieldError("ucb.c", "must be above 0, and a range must go from low to high")

    @property
    def is_range(self) -> bool:
        return self.c_squared[0] != self.c_squared[1]

    @property
    def conditions(self) -> str:
        opening = ", if each arm is played once first and ties go to the lowest"
        return ", for every c in the range" * self.is_range + opening * bool(self.library)


def ucb_of(instance: Instance) -> Ucb:
    if not isinstance(instance.learner, Ucb):
        raise FieldError("follower", f"must be UCB here, but is {instance.learner.kind}")
    return instance.learner


def clock_offset(instance: Instance) -> int:
    """In round t the index takes the logarithm of t + clock_offset."""
    # A lone action is played whatever its index, so it need not face ln 1 = 0.
    lag = ucb_of(instance).clock == "pulls" and instance.game.n > 1
    return (sum(instance.history.counts) if instance.history else 0) - lag
