"""What every built-in follower provides. table.py lists the followers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Protocol

from certify.followers.compiled import Draws, Integers
from certify.model import limits
from certify.model.instance import Instance, Settings

if TYPE_CHECKING:
    from certify.formats.tree import Node

CLOSE_CALL = -1
_POWER = limits.SIMULATED_EXPONENT
Values = Mapping[str, Any]


class Player(Protocol):
    """A follower in mid-run. Each round calls these three methods, in this order.

    A built-in one is a NamedTuple of numbers and arrays, whose methods numba compiles. If it has
    indices, it also has `lead(target)`: the target's index less its best rival's.
    """

    def foresee(self, watched: bool) -> int:
        """The likeliest action. Unless a leader watches, any action that `draw` can work from."""

    def draw(self, likeliest: int, draws: Draws) -> int:
        """The action that is played."""

    def learn(self, move: int, action: int, reward: float) -> None:
        """Hears the reward. `move` is its row in `Setup.rewards`, for exact arithmetic."""


@dataclass(frozen=True)
class Setup:
    """All that a player is told before its first round."""

    instance: Instance
    values: Values  # of its parameters
    # The rewards by move and action, where they are exact. One row stands for every move.
    rewards: Sequence[Sequence[Fraction]] | None = None
    seed: int = 0  # for a learner that makes its own draws


@dataclass(frozen=True)
class Rule:
    words: str  # what a value "must be"
    holds: Callable[[Fraction], bool]


def positive(power: int = _POWER) -> Rule:
    words = f"above 0 (at least 1e-{_POWER}), and at most {10**power:g}"
    return Rule(words, lambda value: Fraction(1, 10**_POWER) <= value <= 10**power)


NOT_NEGATIVE = Rule(f"from 0 to 1e{_POWER}", lambda value: 0 <= value <= 10**_POWER)
ROUNDS = Rule(
    f"a whole number of rounds from 1 to {limits.WINDOW:,}",
    lambda value: value.denominator == 1 and 1 <= value <= limits.WINDOW,
)


@dataclass(frozen=True)
class Parameter:
    """One setting. Its default may use the instance and the parameters that come before it."""

    name: str
    help: str
    rule: Rule
    default: Callable[[Instance, Values], Any]


@dataclass(frozen=True)
class Follower:
    """One kind of learner. `start` gives a player that has not played yet."""

    name: str
    start: Callable[[Setup], Player]
    parameters: tuple[Parameter, ...] = ()
    is_random: bool = True
    most_actions: int = limits.SIMULATED_ACTIONS
    # The follower whose settings in the instance this one uses too.
    builds_on: str | None = None
    # For settings that are more than `parameters`: their reader, which takes an overriding value
    # of the main one, and what they tell a player and a reader.
    read: "Callable[[Node, Node | None], Settings] | None" = None
    plain: Callable[[Instance], tuple[Values, str]] | None = None
    # The choice that `foresee` left as a CLOSE_CALL, from the plays by move and action.
    settle: Callable[[Setup, Integers], int] | None = None
    certifier: str | None = None  # the module of its CERTIFIER, which is imported only to certify


def sigma_of(instance: Instance) -> float:
    return float(instance.noise.sigma) if instance.noise else 0.0


def spread_of(instance: Instance) -> float:
    """The follower's greatest payoff less its least, or 1 if floats see no difference."""
    spread = instance.game.follower.most() - instance.game.follower.least()
    return float(spread) if spread * 10**_POWER >= 1 else 1.0
