"""The witnesses of the phased bounds. Field names are the JSON keys."""

from dataclasses import dataclass
from fractions import Fraction

from certify.kernel.ucb.values import FloorWitness
from certify.model.game import Action


@dataclass(frozen=True)
class FloorCell:
    start: Fraction
    caps: tuple[int, ...]


@dataclass(frozen=True)
class Deadlines:
    """A coin with the chance `mean` has shown s 1s by the s-th of these tosses."""

    action: Action
    mean: Fraction
    plays: tuple[int, ...]


@dataclass(frozen=True)
class Phase:
    until: int
    level: Fraction


@dataclass(frozen=True)
class Price:
    """The multiplier on a last play, and the line that bounds the rewards before it."""

    weight: Fraction
    bet: int
    mean: Fraction


@dataclass(frozen=True)
class Starving:
    """A line below an action's rewards, which keeps its index up after `plays` plays."""

    plays: int
    bet: int
    mean: Fraction


@dataclass(frozen=True)
class ActionWitness:
    action: Action
    prices: tuple[Price, ...]  # one for each phase, or none
    starving: Starving | None = None
    idle: int | None = None  # the first rounds, in which its history keeps it from being played


@dataclass(frozen=True)
class PhasedCell:
    start: Fraction
    rate: Fraction
    actions: tuple[ActionWitness, ...]


@dataclass(frozen=True)
class PhasedWitness:
    """For the ceiling and the guarantee with noise or a history. phased/ explains it."""

    deadlines: tuple[Deadlines, ...]
    phases: tuple[Phase, ...]
    cells: tuple[PhasedCell, ...]
    guarantee: PhasedCell

    def cells_checked(self, *floors: FloorWitness | None) -> int:
        """For the budget of work, with the cells of the floors that rest on this witness."""
        in_floors = sum(len(floor.higher_cells or ()) for floor in floors if floor)
        return (len(self.cells) + 10) * (1 + len(self.phases)) + in_floors
