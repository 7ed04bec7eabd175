"""A security game: a defender covers some targets, and an attacker strikes one."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

from certify.model import limits
from certify.model.errors import FieldError
from certify.model.game import Game, Matrix, Mixture


@dataclass(frozen=True)
class Stakes:
    covered: Fraction
    uncovered: Fraction


@dataclass(frozen=True)
class Target:
    name: str
    defender: Stakes
    attacker: Stakes


def can_be_listed(targets: int, resources: int) -> bool:
    assignments = 1
    for placed in range(min(resources, targets - resources)):
        assignments = assignments * (targets - placed) // (placed + 1)
        if assignments * targets > limits.PAYOFFS:
            return False
    return True


@dataclass(frozen=True)
class Security:
    """The listed form, with a row for each assignment. coverage.py has the other."""

    resources: int
    targets: tuple[Target, ...]

    def __post_init__(self) -> None:
        count = len(self.targets)
        if len({target.name for target in self.targets} - {""}) != count:
            raise FieldError("security.targets", "give each target a name of its own")
        if not 1 <= self.resources <= count:
            raise FieldError("security.resources", f"must be from 1 to {count}, the targets")
        if not can_be_listed(count, self.resources):
            raise FieldError(
                "security.resources",
                f"{self.resources} resources on {count} targets expand to more than "
                f"{limits.PAYOFFS:,} payoffs, which only the coverage form takes",
            )

    def assignments(self) -> Iterator[tuple[int, ...]]:
        """The leader's actions: each way to cover exactly `resources` targets."""
        return combinations(range(len(self.targets)), self.resources)

    def game(self) -> Game:
        covers = [set(assignment) for assignment in self.assignments()]

        def payoffs(stakes: list[Stakes]) -> Matrix:
            return Matrix.from_rows(
                [
                    [s.covered if j in cover else s.uncovered for j, s in enumerate(stakes)]
                    for cover in covers
                ]
            )

        names = tuple(target.name for target in self.targets)
        labels = tuple("+".join(names[j] for j in cover) for cover in self.assignments())
        return Game(
            payoffs([target.defender for target in self.targets]),
            payoffs([target.attacker for target in self.targets]),
            labels if len(set(labels)) == len(labels) else None,
            names,
        )

    def coverage(self, mix: Mixture) -> list[Fraction]:
        """The chance that each target is covered."""
        chances = [Fraction(0)] * len(self.targets)
        for weight, assignment in zip(mix, self.assignments(), strict=True):
            for target in assignment if weight else ():
                chances[target] += weight
        return chances
