"""Claim `bounds`, for a follower that keeps a promise about its regret.

Add to each round's payoff Σ_k λ_jk·(U_F(x, j) − U_F(x, k)), where j is the intended action. The
best row then bounds the round. What was added is a weighted sum of regrets, negated, so the
promise bounds its mean. All three bounds are on expected totals.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from certify.formulas.attack import lagrangian
from certify.formulas.regret import advantage, priced_rate, priced_total
from certify.kernel.game.bounds import ProvedTotals
from certify.kernel.game.drawn import (
    PolicyTotals,
    check_drawn,
    plain_totals,
    proved_totals,
    require_policy,
)
from certify.kernel.game.duality import Blend
from certify.kernel.game.values import Span, Weighted
from certify.kernel.regret.promise import RegretPromise
from certify.kernel.regret.values import MixtureWitness, RegretBounds, Swaps
from certify.kernel.require import require, weights_by_action
from certify.kernel.security.assignments import best_with_advantage, extreme_average, least_blend
from certify.kernel.values import Certificate
from certify.model.coverage import CoverageGame, CoverageInstance
from certify.model.game import Game, Matrix, Mixture
from certify.model.instance import Instance

_ONE, _ZERO = Fraction(1), Fraction(0)
Column = Sequence[Fraction]  # one number for each mixture that the leader may play


def _averages(game: Game, payoffs: Matrix, sign: int) -> Column:
    """In coverage form one row stands for all, with the least of each figure or with the most."""
    if isinstance(game, CoverageGame):
        return [extreme_average(payoffs, game.resources, sign)]
    size = len(payoffs.columns) * payoffs.denominator
    return [Fraction(sum(row), size) for row in zip(*payoffs.columns, strict=True)]


def _mean_rewards(instance: Instance) -> tuple[Column, Column]:
    game, low, high = instance.game, instance.lower.follower, instance.upper.follower
    return _averages(game, low, -1), _averages(game, high, 1)


def _mean(values: Sequence[Fraction]) -> Fraction:
    return sum(values, _ZERO) / len(values)


def _at_most(
    rounds: int,
    promise: RegretPromise,
    price: Fraction,
    payoffs: tuple[Column, Column],
    rewards: tuple[Column, Column],
) -> Fraction:
    """A bound above the expected total of some payoff, when the λ_jk of no j sum to over `price`.

    `payoffs` has the best action's payoff plus advantage, and the mean payoff. `rewards` has
    the two ends of the mean reward.
    """
    rate = max(
        priced_rate(phase.explore, best, average, price, phase.regret(least, most))
        for phase in promise.phases
        for best, average, least, most in zip(*payoffs, *rewards, strict=True)
    )
    return Fraction(priced_total(rounds, rate, price, promise.once))


def _best_actions(
    instance: Instance, actions: Sequence[int], weights: dict[int, Fraction]
) -> Column:
    """For each row, the largest payoff plus advantage among actions that share their λ."""
    if isinstance(instance, CoverageInstance):
        return [best_with_advantage(instance, actions, weights)]
    leader, low, high = instance.upper.leader, instance.lower.follower, instance.upper.follower
    blend = Blend(low, weights)
    common, scale = blend.denominator // low.denominator, blend.denominator * high.denominator
    columns = []
    for action in actions:
        own = int(weights.get(action, 0) * common)
        slacks = (
            advantage(
                blend.total,
                own,
                most * low.denominator,
                least * high.denominator,
                blended * high.denominator,
            )
            for most, least, blended in zip(
                high.columns[action], low.columns[action], blend.rows, strict=True
            )
        )
        pairs = zip(leader.columns[action], slacks, strict=True)
        columns.append([lagrangian(u * scale, leader.denominator, slack) for u, slack in pairs])
    return [Fraction(max(row), scale * leader.denominator) for row in zip(*columns, strict=True)]


def ceiling(instance: Instance, promise: RegretPromise, witness: Sequence[Swaps]) -> Fraction:
    claim, n = "bounds.ceiling_witness", instance.game.n
    covered = sorted(action for swaps in witness for action in swaps.actions)
    require(covered == list(range(n)), claim, "must cover each action once")
    require(all(swaps.actions for swaps in witness), claim, "has an entry that covers no action")
    is_promised = promise.covers_swaps or len(witness) == 1
    require(is_promised, claim, "needs the same multipliers for every action of this follower")
    weights = [weights_by_action(swaps.rivals, n, claim) for swaps in witness]
    price = max(sum(each.values(), _ZERO) for each in weights)
    groups = (_best_actions(instance, s.actions, w) for s, w in zip(witness, weights, strict=True))
    averages = _averages(instance.game, instance.upper.leader, 1)
    payoffs = [max(row) for row in zip(*groups, strict=True)], averages
    return _at_most(instance.rounds, promise, price, payoffs, _mean_rewards(instance))


def guarantee(instance: Instance, promise: RegretPromise, mixture: Sequence[Weighted]) -> Fraction:
    """The follower earns what any one mixture of its actions would, less its regret.

    This is the ceiling on its negated reward, with that mixture for λ: its own reward cancels.
    """
    claim, low = "bounds.guarantee_witness", instance.lower.follower
    weights = weights_by_action(mixture, instance.game.n, claim)
    require(sum(weights.values()) == 1, claim, "has weights that do not sum to 1")
    blend, rewards = Blend(low, weights), _mean_rewards(instance)
    earned = [Fraction(row, blend.denominator) for row in blend.rows]
    if isinstance(instance, CoverageInstance):
        earned = [least_blend(instance.lower, weights)]
    losses = [-each for each in earned], [-mean for mean in rewards[0]]
    return -_at_most(instance.rounds, promise, _ONE, losses, rewards)


def mixture_totals(
    instance: Instance,
    promise: RegretPromise,
    policy: Sequence[Mixture],
    witness: MixtureWitness | None,
) -> PolicyTotals:
    """What one fixed mixture earns the leader and the follower.

    Each play of a rival costs the follower the target's margin over it, and its regret bounds
    that cost. This is the ceiling on the negated payoff, with all of λ on the target.
    """
    require_policy(instance, policy)
    mix, *others = (mix for mix, _ in groupby(policy))
    require(not others, "bounds.policy", "must be one fixed mixture")
    if witness is None:
        return plain_totals(instance, policy)
    claim, target, price = "bounds.floor_witness", witness.target, witness.price
    require(0 <= target < instance.game.n, claim, "names an action that does not exist")
    require(price >= 0, claim, "has a negative price")
    payoffs = instance.lower.leader.against(mix)
    low, high = instance.lower.follower.against(mix), instance.upper.follower.against(mix)

    def at_most(charged: Fraction, best: Fraction, average: Fraction) -> Fraction:
        rewards = [_mean(low)], [_mean(high)]
        return _at_most(instance.rounds, promise, charged, ([best], [average]), rewards)

    loss = max(
        lagrangian(-payoff, price, 0 if action == target else high[action] - low[target])
        for action, payoff in enumerate(payoffs)
    )
    span = Span(-at_most(_ONE, -max(low), -_mean(low)), at_most(_ZERO, max(high), _mean(high)))
    return PolicyTotals(-at_most(price, loss, -_mean(payoffs)), span, "expectation")


def proved_by(promise: RegretPromise, instance: Instance, bounds: RegretBounds) -> ProvedTotals:
    totals = proved_totals(
        instance,
        mixture_totals(instance, promise, bounds.policy, bounds.floor_witness),
        ceiling(instance, promise, bounds.ceiling_witness),
        guarantee(instance, promise, bounds.guarantee_witness),
    )
    is_policy = bounds.blind is not None and bounds.blind.mix in bounds.policy
    return replace(totals, blind_floor=totals.floor if is_policy else None)


def check_by(promise_of: Callable[[Instance], RegretPromise], certificate: Certificate) -> str:
    def proved(instance: Instance, bounds: RegretBounds) -> ProvedTotals:
        return proved_by(promise_of(instance), instance, bounds)

    return check_drawn(certificate, RegretBounds, proved)
