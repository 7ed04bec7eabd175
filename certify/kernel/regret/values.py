"""The witnesses of the bounds that follow from regret. Field names are the JSON keys."""

from dataclasses import dataclass
from fractions import Fraction

from certify.kernel.game.values import Action, Bounds, Weighted


@dataclass(frozen=True)
class Swaps:
    """Multipliers that `actions` share: λ_jk is rival k's weight, for each of those actions j."""

    actions: tuple[Action, ...]
    rivals: tuple[Weighted, ...]


@dataclass(frozen=True)
class MixtureWitness:
    """The follower's regret for not playing `target` is charged to the floor at `price`."""

    target: Action
    price: Fraction


@dataclass(frozen=True, kw_only=True)
class RegretBounds(Bounds):
    """The policy is one fixed mixture. Without a witness, its floor is its worst payoff's."""

    floor_witness: MixtureWitness | None
    ceiling_witness: tuple[Swaps, ...]
    guarantee_witness: tuple[Weighted, ...]  # a mixture of the follower's actions
