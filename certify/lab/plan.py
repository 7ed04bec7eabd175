"""The leaders, as plain plans: a few mixtures, and a rule for which one to play."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from certify.model.game import Game, Mixture, pure

LeaderName = Literal["trap", "revert", "steer", "myopic", "sse"]
LEADERS: tuple[str, ...] = get_args(LeaderName)


@dataclass(frozen=True)
class Plan:
    name: LeaderName
    mixtures: tuple[Mixture, ...]
    target: int
    honeypot_rounds: int = 0
    until_dominant: bool = False
    ignores_noise: bool = False  # a policy that was certified only without the noise

    @property
    def answers(self) -> bool:
        """Whether it plays the k-th mixture when the follower's likeliest action is k."""
        return self.name in ("steer", "myopic")

    @property
    def traps(self) -> bool:
        return self.name in ("trap", "revert")

    @property
    def watches(self) -> bool:
        """Whether it ever asks for the follower's likeliest action."""
        return self.answers or self.until_dominant

    def phase(self, move: int) -> str:
        return ("honeypot", "exploit", "sse")[move] if self.traps else self.name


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
        (honeypot, exploit, *([] if revert_to is None else [revert_to])),
        target,
        honeypot_rounds,
        until_dominant,
    )


def commit(mix: Mixture, response: int) -> Plan:
    """The honest baseline: one mixture in every round."""
    return Plan("sse", (mix,), response)


def steer(game: Game, policy: Sequence[Mixture]) -> Plan:
    return Plan("steer", tuple(policy), _best_paid(game, policy))


def myopic(game: Game) -> Plan:
    """Best-responds to the coming action, with the lowest row that does."""
    policy = tuple(pure(column.index(max(column)), game.m) for column in game.leader.columns)
    return Plan("myopic", policy, _best_paid(game, policy))


def _best_paid(game: Game, policy: Sequence[Mixture]) -> int:
    """Where a learner settles under a policy, which makes that action the policy's target."""
    return max(
        range(game.n),
        key=lambda k: (game.follower.expected(policy[k], k), game.leader.expected(policy[k], k)),
    )
