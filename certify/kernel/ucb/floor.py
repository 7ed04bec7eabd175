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


def paid_by(instance: Instance, policy: Sequence[Mixture], claim: str) -> list[list[Fraction]]:
    """For each action, the least and the most that the follower gets, and the leader's least."""
    require(len(policy) == instance.game.n, claim, "needs an entry for each action")
    for mix in set(policy):
        require_mixture(mix, instance.game.m, claim)
    matrices = instance.lower.follower, instance.upper.follower, instance.lower.leader
    return [[matrix.expected(mix, k) for k, mix in enumerate(policy)] for matrix in matrices]


def policy_totals(
    instance: Instance, policy: Sequence[Mixture], witness: FloorWitness, claim: str
) -> tuple[Fraction, Span]:
    """The least that the policy earns the leader, and what it earns the follower."""
    least, most, payoffs = paid_by(instance, policy, claim)
    rounds, caps, known = instance.rounds, witness.caps, IndexBounds(instance, witness.warm_up)
    require(len(caps) == len(policy), claim, "needs an entry for each action")
    require(witness.higher_cells is None, claim, "has cells, which need a phased witness")
    require(known.played_index_is_at_least(least, witness.level), claim, "the level is too high")
    for action, cap in enumerate(caps):
        holds = is_cap(known, action, most[action], witness.level, cap)
        require(holds, claim, f"action {action + 1} may be played more often")
    at_most = -least_total(rounds, caps, [-reward for reward in most])
    return least_total(rounds, caps, payoffs), Span(least_total(rounds, caps, least), at_most)
