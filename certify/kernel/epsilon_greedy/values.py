"""The witnesses of the bounds against ε-greedy. Field names are the JSON keys."""

from dataclasses import dataclass
from fractions import Fraction

from certify.kernel.game.values import Action, Bounds


@dataclass(frozen=True)
class SteeringWitness:
    """The policy keeps the target's mean above `level`, and pushes each greedy rival's below it.

    `rates` has each action's κ, which trades the noise in its rewards against their drift.
    """

    target: Action
    level: Fraction
    rates: tuple[Fraction, ...]


@dataclass(frozen=True)
class Hurdle:
    """To be greedy, `action` needs a mean of `level`, and its surplus is charged at `weight`.

    That is because the mean of `rival` stays at or above the level once it has been played
    `plays` times, but for the chance `risk`.
    """

    action: Action
    weight: Fraction
    level: Fraction
    rival: Action
    plays: int
    risk: Fraction


@dataclass(frozen=True, kw_only=True)
class GreedyBounds(Bounds):
    """`policy[k]` is played while k is greedy. Without a witness, its worst payoff counts."""

    floor_witness: SteeringWitness | None
    ceiling_witness: tuple[Hurdle, ...]
    guarantee_witness: tuple[Hurdle, ...]
