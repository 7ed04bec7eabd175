"""A security game in coverage form, which lists no assignments.

An attack on a target pays by whether that target is covered. So each matrix has two rows, covered
and uncovered, and a leader's mixture is a *coverage*: the chance that each target is covered. The
rows are not actions, since no leader covers every target at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, cast

from certify.model import limits
from certify.model.errors import FieldError, InputError
from certify.model.game import Game, Matrix, Mixture
from certify.model.instance import AttackKeys, Instance
from certify.model.numbers import as_integers, common_denominator

STATES = ("covered", "uncovered")


@dataclass(frozen=True, repr=False)
class Covered(Matrix):
    """`columns[j]` holds the payoffs of an attack on j when it is covered, and when it is not."""

    def under(self, chance: Fraction, target: int) -> Fraction:
        covered, uncovered = self.columns[target]
        share, whole = chance.as_integer_ratio()
        return Fraction(share * covered + (whole - share) * uncovered, whole * self.denominator)

    def against(self, mix: Mixture, columns: Sequence[int] | None = None) -> list[Fraction]:
        if len(mix) != len(self.columns):
            raise ValueError("a coverage has one chance for each target")
        return [self.under(mix[j], j) for j in (range(len(mix)) if columns is None else columns)]

    def common_drop(self) -> int:
        """A multiple of what covering changes at each target. Exact coverages are this long."""
        digits = min(limits.DENOMINATOR_DIGITS, limits.COVERAGE_DIGITS // len(self.columns))
        try:
            return common_denominator((abs(a - b) or 1 for a, b in self.columns), digits)
        except InputError:
            raise FieldError(
                "security.targets",
                f"with these payoffs an exact chance of cover may need more than {digits:,} "
                "digits; round the attacker's to fewer digits",
            ) from None


@dataclass(frozen=True)
class CoverageGame(Game):
    """The leader covers exactly `resources` of the follower's n actions, the targets."""

    leader: Covered
    follower: Covered
    resources: int = field(kw_only=True)

    def __post_init__(self) -> None:
        # Whatever rescales or widens a game then keeps its form.
        for side in ("leader", "follower"):
            payoffs: Matrix = getattr(self, side)
            object.__setattr__(self, side, Covered(payoffs.columns, payoffs.denominator))
        if self.n > limits.TARGETS:
            raise FieldError("security.targets", f"are more than {limits.TARGETS:,}")
        if len(set(self.follower_actions or ()) - {""}) != self.n:
            raise FieldError("security.targets", "give each target a name of its own")
        if not 1 <= self.resources < self.n:
            raise FieldError(
                "security.resources", f"must be 1 or more, and fewer than the {self.n:,} targets"
            )
        super().__post_init__()

    @staticmethod
    def of(game: Game, resources: int) -> "CoverageGame":
        """From a game whose two rows are the states of a target."""
        leader, follower = (Covered(**vars(side)) for side in (game.leader, game.follower))
        return CoverageGame(leader, follower, STATES, game.follower_actions, resources=resources)

    def two_rows(self) -> Game:
        """The game in which the leader covers, or leaves, whichever target is attacked."""
        leader, follower = (Matrix(**vars(side)) for side in (self.leader, self.follower))
        return Game(leader, follower, STATES, self.follower_actions)

    def is_coverage(self, chances: Sequence[Fraction]) -> bool:
        """Some mixture of assignments gives each such list, and none gives any other."""
        shares, whole = as_integers(chances)
        fits = len(shares) == self.n and sum(shares) == self.resources * whole
        return fits and min(shares) >= 0 and max(shares) <= whole

    def even_rest(self, chance: Fraction) -> Fraction:
        """Each other target's chance, if one has this and the rest is spread evenly."""
        return (self.resources - chance) / (self.n - 1)

    def answer(self, policy: Sequence[Mixture], target: int) -> Mixture:
        """The coverage with which a policy answers a target.

        A policy is one coverage, played always, or for each target a mixture of the two rows.
        """
        if len(policy) == 1:
            return policy[0]
        chance = policy[target][0]
        rest = (self.even_rest(chance),)
        return (*rest * target, chance, *rest * (self.n - 1 - target))


@dataclass(frozen=True)
class CoverageInstance(Instance):
    game: CoverageGame

    def __post_init__(self) -> None:
        if self.attack != AttackKeys():
            raise FieldError("attack", "Appendix D's attack is left out in coverage form")
        super().__post_init__()
        for game in {self.lower, self.game, self.upper}:
            game.follower.common_drop()  # refuses at once what would take too long

    @property
    def lower(self) -> CoverageGame:
        return cast(CoverageGame, super().lower)

    @property
    def upper(self) -> CoverageGame:
        return cast(CoverageGame, super().upper)

    @property
    def description(self) -> str:
        size = f"{self.game.resources:,} of {self.game.n:,} targets covered"
        ranges = "," * bool(self.box)
        return super().description.replace(f"2×{self.game.n} game", size + ranges, 1)

    def two_rows(self) -> Instance:
        lower, upper = self.lower.two_rows(), self.upper.two_rows()
        box = self.box and replace(self.box, lower=lower, upper=upper)
        parts: dict[str, Any] = {"game": self.game.two_rows(), "box": box}
        return Instance(**vars(self) | parts)


def in_coverage_form(instance: Instance, resources: int) -> CoverageInstance:
    """The inverse of `two_rows`."""
    ends = instance.game, instance.lower, instance.upper
    game, lower, upper = (CoverageGame.of(each, resources) for each in ends)
    box = instance.box and replace(instance.box, lower=lower, upper=upper)
    parts: dict[str, Any] = {"game": game, "box": box}
    return CoverageInstance(**vars(instance) | parts)


def resources_of(instance: Instance) -> int:
    """0 unless it is a security game, of either form."""
    holder = instance.game if isinstance(instance, CoverageInstance) else instance.security
    return holder.resources if holder else 0


def coverage_of(instance: Instance, mix: Mixture) -> Sequence[Fraction] | None:
    """The chance that each target is covered, in a security game of either form."""
    if isinstance(instance, CoverageInstance):
        return mix
    return instance.security.coverage(mix) if instance.security else None
