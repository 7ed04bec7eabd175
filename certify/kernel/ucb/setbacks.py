"""The claims that an attack needs where it is blocked, or meets noise. Fields are JSON keys."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from certify.kernel.game.values import Action, Weighted
from certify.kernel.ucb.values import LockIn


@dataclass(frozen=True)
class Obstacle:
    """Why no attack on one target is admissible.

    For Assumption 3.1, a mixture of rivals that pays the follower at least what the target
    does. For 3.2, the exploit LPs' multipliers. Empty where the instance gives the mixture.
    """

    target: Action
    assumption: Literal["3.1", "3.2"]
    rivals: tuple[Weighted, ...]


@dataclass(frozen=True)
class Exploration:
    """With noise or a range of c: how often each rival can be played in rounds 1..τ.

    `fewest` and `most` list the rivals in order. `stretches` cut the target's own plays.
    """

    fewest: tuple[int, ...]
    most: tuple[int, ...]
    stretches: tuple[int, ...]
    by_bets: bool | None = None  # whether noise is bounded by phased/luck.py or by noise.py


@dataclass(frozen=True)
class Survival:
    """The attack is accepted at this smaller σ."""

    sigma: Fraction
    lock_in: LockIn
    margin: Fraction
