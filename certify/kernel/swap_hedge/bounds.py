"""Swap-hedge's promise, which covers every swap.

Each row is exponential weights on its share of the estimated losses, so it does nearly as well as
any one action would on that share. Since p = p·Q, the rows' losses sum to the learner's own. The
leader does not see the draw, so the estimates are unbiased.
"""

from fractions import Fraction
from functools import partial

from certify.formulas.regret import hedge_regret_once, hedge_regret_per_round
from certify.kernel.interval import REAL
from certify.kernel.regret.bounds import check_by
from certify.kernel.regret.promise import (
    Phase,
    RegretPromise,
    require_fresh_start,
    require_rewards_in_range,
)
from certify.kernel.require import needed_as
from certify.kernel.swap_hedge.settings import SwapHedge
from certify.kernel.values import Certificate
from certify.model.instance import Instance


def fresh_promise(hedge: SwapHedge, actions: int) -> RegretPromise:
    once: Fraction = hedge_regret_once(actions, hedge.eta, hedge.width, REAL).upper
    phase = Phase(Fraction(0), partial(hedge_regret_per_round, actions, hedge.eta, hedge.range[1]))
    return RegretPromise(once, (phase,), covers_swaps=True)


def promise_of(instance: Instance) -> RegretPromise:
    hedge = needed_as(SwapHedge, instance.follower, "follower")
    require_rewards_in_range(instance, hedge)
    require_fresh_start(instance, hedge)
    return fresh_promise(hedge, instance.game.n)


def check_bounds(certificate: Certificate) -> str:
    return check_by(promise_of, certificate)
