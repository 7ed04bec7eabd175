"""Claim `bounds.floor`: the steering policy earns at least this much.

The policy has a mixture for each action, and plays it when the follower is about to take that
action. Every played index is at least the witness's level, so an action is never played again
once its index cannot reach that level. That caps the plays of those that pay the leader little.
"""

from collections.abc import Sequence
from fractions import Fraction

from certify.formulas.bounds import capped_total
from certify.kernel.game.values import Span
from certify.kernel.require import require, require_mixture
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.kernel.ucb.values import FloorWitness
from certify.model.game import Mixture
from certify.model.instance import Instance


def is_cap(known: IndexBounds, action: int, reward: Fraction, level: Fraction, cap: int) -> bool:
    """Whether the action has at most `cap` plays, if each constrained one needs this level."""
    if cap >= known.rounds:
        return True
    return cap >= known.free_plays and known.index_is_below(action, cap, reward, level)


def least_total(rounds: int, caps: Sequence[int], payoffs: Sequence[Fraction]) -> Fraction:
    """The total if the worst-paying actions take all their plays, until the rounds run out."""
    below: list[tuple[int, Fraction]] = []
    left = rounds
    for rate, cap in sorted(zip(payoffs, caps, strict=True)):
        left -= cap
        if left <= 0:
            break
        below.append((cap, rate))
    return Fraction(capped_total(rounds, rate, below))


def policy_totals(
    instance: Instance, policy: Sequence[Mixture], witness: FloorWitness
) -> tuple[Fraction, Span]:
    """The least that the policy earns the leader, and what it earns the follower."""
    game, rounds, caps = instance.game, instance.rounds, witness.caps
    require(len(policy) == len(caps) == game.n, "bounds.policy", "needs an entry for each action")
    for mix in policy:
        require_mixture(mix, game.m, "bounds.policy")
    rewards = [game.follower.expected(mix, action) for action, mix in enumerate(policy)]
    payoffs = [game.leader.expected(mix, action) for action, mix in enumerate(policy)]

    known = IndexBounds(instance, witness.warm_up)
    holds = known.played_index_is_at_least(rewards, witness.level)
    require(holds, "bounds.floor", "the level is too high")
    for action, cap in enumerate(caps):
        holds = is_cap(known, action, rewards[action], witness.level, cap)
        require(holds, "bounds.floor", f"action {action + 1} may be played more often")
    most = -least_total(rounds, caps, [-reward for reward in rewards])
    return least_total(rounds, caps, payoffs), Span(least_total(rounds, caps, rewards), most)
