"""The leaders, as plain plans: a few mixtures, and a rule for which one to play."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from certify.games.pure import pure
from certify.model.coverage import CoverageGame
from certify.model.game import Game, Mixture

TRAPS = ("trap", "revert", "cautious-trap")
BOUNDED = ("steer", "proved")  # these need a certificate's bounds
LEADERS = (
    "trap",
    "revert",
    "steer",
    "myopic",
    "sse",
    "reactive",
    "cautious-trap",
    "searched",
    "proved",
)
# One mixture always; the k-th while the follower's likeliest action is k; the target's, but the
# k-th for `window` rounds after the rival k was played; or a honeypot and then an exploit.
Style = Literal["fixed", "steer", "punish", "trap"]


@dataclass(frozen=True)
class Caution:
    """What a leader needs to bound the follower's indices without seeing a reward."""

    c_squared: float
    clock_ahead: float
    radius: float  # the noise in N rewards sums to at most this times √N


@dataclass(frozen=True)
class Plan:
    name: str
    style: Style
    mixtures: tuple[Mixture, ...]
    target: int
    honeypot_rounds: int = 0
    until_dominant: bool = False
    caution: Caution | None = None
    window: int = 0
    bait_rounds: int = 0  # the first rounds, in which it plays its last mixture
    tried: int = 0  # the leaders among which a search chose this one
    ignores_noise: bool = False  # a policy that was certified only without the noise
    # From a seed, a user's own leader. Its mixtures are then the game's rows.
    factory: Callable[[int], Any] | None = None

    @property
    def watches(self) -> bool:
        """Whether it ever asks for the follower's likeliest action."""
        return self.style == "steer" or self.until_dominant

    def phase(self, move: int) -> str:
        if self.bait_rounds and move == len(self.mixtures) - 1:
            return "bait"
        if self.style == "punish":
            return "exploit" if move == self.target else "punish"
        return ("honeypot", "exploit", "sse")[move] if self.style == "trap" else self.name


def trap(
    target: int,
    honeypot: Mixture,
    exploit: Mixture,
    honeypot_rounds: int,
    *,
    revert_to: Mixture | None = None,
    until_dominant: bool = False,
) -> Plan:
    """Section 3's mechanism. With `revert_to`, it commits to that once it has seen the escape.

    `until_dominant` is Section 7's variant: the honeypot lasts until the follower has played
    the target `honeypot_rounds` times after its opening, and is about to play it again.
    """
    return Plan(
        "trap" if revert_to is None else "revert",
        "trap",
        (honeypot, exploit, *([] if revert_to is None else [revert_to])),
        target,
        honeypot_rounds,
        until_dominant,
    )


def commit(mix: Mixture, response: int) -> Plan:
    """The honest baseline: one mixture in every round."""
    return Plan("sse", "fixed", (mix,), response)


def fixed(game: Game, mix: Mixture) -> Plan:
    return Plan("fixed", "fixed", (mix,), _best_paid(game, [mix] * game.n))


def own(game: Game, factory: Callable[[int], Any]) -> Plan:
    """Nothing says what it aims at, so its target is the action that can pay it most."""
    rows = tuple(pure(row, game.m) for row in range(game.m))
    return Plan("own", "fixed", rows, max(range(game.n), key=game.leader.most), factory=factory)


def steer(game: Game, policy: Sequence[Mixture]) -> Plan:
    if isinstance(game, CoverageGame):
        policy = [game.answer(policy, target) for target in range(game.n)]
    return Plan("steer", "steer", tuple(policy), _best_paid(game, policy))


def myopic(game: Game) -> Plan:
    """Best-responds to the coming action, with the lowest row that does."""
    policy = tuple(pure(column.index(max(column)), game.m) for column in game.leader.columns)
    return replace(steer(game, policy), name="myopic")


def _best_paid(game: Game, policy: Sequence[Mixture]) -> int:
    """Where a learner settles under a policy, which makes that action the policy's target."""
    return max(
        range(game.n),
        key=lambda k: (game.follower.expected(policy[k], k), game.leader.expected(policy[k], k)),
    )
