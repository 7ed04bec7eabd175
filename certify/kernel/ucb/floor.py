"""Claim `bounds.floor`: the steering policy earns at least this much.

The policy pays each action a fixed reward. Every played index is at least the level, so an
action is never played again once its index cannot reach that level.
"""

from collections.abc import Sequence
from fractions import Fraction

from certify.formulas.bounds import capped_total
from certify.formulas.noise import mean_error
from certify.formulas.ucb import index
from certify.kernel.game.values import Span
from certify.kernel.interval import REAL
from certify.kernel.require import require, require_mixture
from certify.kernel.ucb.index_bounds import IndexBounds
from certify.kernel.ucb.noise import noise_radius
from certify.kernel.ucb.settings import ucb_of
from certify.kernel.ucb.values import FloorWitness
from certify.model.game import Mixture
from certify.model.instance import Instance


def is_cap(
    index_bounds: IndexBounds, action: int, reward: Fraction, level: Fraction, cap: int
) -> bool:
    if cap >= index_bounds.rounds:
        return True
    if cap < index_bounds.free_plays:
        return False
    instance, count = index_bounds.instance, index_bounds.past.counts[action] + cap
    ahead = index_bounds.mean(action, cap, reward) - level
    highest = index(ahead, ucb_of(instance).c_squared[1], index_bounds.last_clock, count, REAL)
    return bool((highest + mean_error(noise_radius(instance, cap), cap, count, REAL)).high < 0)


def least_total(rounds: int, caps: Sequence[int], payoffs: Sequence[Fraction]) -> Fraction:
    """Any rate gives a true bound. The best is where the worst actions' caps fill the horizon."""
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

    index_bounds = IndexBounds(instance, witness.warm_up)
    require(
        index_bounds.played_index_is_at_least(rewards, witness.level),
        "bounds.floor",
        "the level is too high",
    )
    for action, cap in enumerate(caps):
        holds = is_cap(index_bounds, action, rewards[action], witness.level, cap)
        require(holds, "bounds.floor", f"action {action + 1} may be played more often")
    most = -least_total(rounds, caps, [-reward for reward in rewards])
    return least_total(rounds, caps, payoffs), Span(least_total(rounds, caps, rewards), most)
