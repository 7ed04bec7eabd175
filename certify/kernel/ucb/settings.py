"""The settings of a UCB follower."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from certify.model.errors import FieldError
from certify.model.instance import Instance, Settings
from certify.model.numbers import Square, short_root

Clock = Literal["round", "pulls"]
Library = Literal["river", "mabwiser", "smpybandits"]
# Each library's bonus is its parameter times √(2·ln pulls / N). SMPyBandits' is fixed at 1.
LIBRARY_PARAMETERS: dict[Library, str | None] = {
    "river": "delta",
    "mabwiser": "alpha",
    "smpybandits": None,
}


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
    def ranges(self) -> str:
        return "for every c in the range" * self.is_range

    @property
    def description(self) -> str:
        low, high = map(short_root, self.c_squared)
        c = f"c from {low} to {high}" if self.is_range else f"c = {low}"
        clock = " (clock: pulls)" * (self.clock == "pulls")
        return f"UCB with {c}" + (f" ({self.library})" if self.library else clock)

    @property
    def conditions(self) -> str:
        opening = ", if each arm is played once first and ties go to the lowest"
        return f", {self.ranges}" * self.is_range + opening * bool(self.library)


@dataclass(frozen=True)
class StoredUcb:
    """The `ucb` key: either c with its clock, or a library with its own parameter."""

    c: Square | tuple[Square, Square] | None = None
    clock: Clock | None = None
    library: Library | None = None
    delta: Square | None = None
    alpha: Square | None = None

    @staticmethod
    def of(ucb: Ucb) -> "StoredUcb":
        if ucb.library is None:
            return StoredUcb(ucb.c_squared if ucb.is_range else ucb.c_squared[0], ucb.clock)
        name, square = LIBRARY_PARAMETERS[ucb.library], ucb.c_squared[0] / 2
        delta, alpha = (square if name == key else None for key in ("delta", "alpha"))
        return StoredUcb(library=ucb.library, delta=delta, alpha=alpha)

    def settings(self) -> Ucb:
        if self.library:
            square = 2 * (self.delta or self.alpha or Fraction(1))
            ucb = Ucb((square, square), "pulls", self.library)
        else:
            c = self.c or Fraction(0)
            ucb = Ucb(c if isinstance(c, tuple) else (c, c), self.clock or "round")
        if StoredUcb.of(ucb) != self:
            raise FieldError("ucb", "must hold c and clock, or a library and its own parameter")
        return ucb


def ucb_of(instance: Instance) -> Ucb:
    if not isinstance(instance.learner, Ucb):
        raise FieldError("follower", f"must be UCB here, but is {instance.learner.kind}")
    return instance.learner


def clock_offset(instance: Instance) -> int:
    """In round t the index takes the logarithm of t + clock_offset."""
    # A lone action is played whatever its index, so it need not face ln 1 = 0.
    lag = ucb_of(instance).clock == "pulls" and instance.game.n > 1
    return (sum(instance.history.counts) if instance.history else 0) - lag
