"""What every built-in follower provides. table.py lists the followers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Protocol

from certify.followers.compiled import Draws, Integers
from certify.model import job_limits
from certify.model.instance import Instance, Settings

if TYPE_CHECKING:
    from certify.formats.tree import Node

CLOSE_CALL = -1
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
class Parameter:
    """One setting. Its default may use the instance and the parameters that come before it."""

    name: str
    help: str
    rule: "Callable[[Node], Any]"  # reads a value, or says what it must be
    default: Callable[[Instance, Values], Any]
    quiet: bool = False  # whether output names it only where it was given
    synonym: str | None = None


@dataclass(frozen=True)
class OwnKeys:
    """For settings that are more than a list of parameters, and that other followers build on."""

    names: tuple[str, ...]
    # From these keys, an overriding `c`, and the settings that they change, if there are any.
    read: "Callable[[Node, Node | None, Any], Settings]"
    plain: Callable[[Settings | None], tuple[Values, str]]  # for a player, and in words


@dataclass(frozen=True)
class Follower:
    """One kind of learner. `start` gives a player that has not played yet."""

    name: str
    start: Callable[[Setup], Player]
    parameters: tuple[Parameter, ...] = ()
    is_random: bool = True
    most_actions: int = job_limits.SIMULATED_ACTIONS
    own_keys: OwnKeys | None = None
    builds_on: str | None = None  # the follower whose `own_keys` it takes too
    wraps: bool = False  # whether `values["learner"]()` starts another follower for it
    # The choice that `foresee` left as a CLOSE_CALL, from the plays by move and action.
    settle: Callable[[Setup, Integers], int] | None = None
    # Both are imported only to certify: the kernel's class for its parameters, as
    # "module:Class", and the module of its CERTIFIER.
    certified_as: str | None = None
    certifier: str | None = None
