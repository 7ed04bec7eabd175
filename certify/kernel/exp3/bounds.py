"""EXP3's promise. It covers the regret for not playing one action throughout, and no other swap.

The logarithm of the weights' sum grows in each round by at most what the weights expect of the
estimated rewards, plus a term in their squares. It ends above that of any one weight. The leader
does not see the draw, so the estimates are unbiased.
"""

from fractions import Fraction
from functools import partial

from certify.formulas.regret import exp3_regret_once, exp3_regret_per_round
from certify.kernel.exp3.settings import Exp3
from certify.kernel.interval import REAL
from certify.kernel.regret.bounds import check_by
from certify.kernel.regret.promise import (
    Phase,
    RegretPromise,
    require_fresh_start,
    require_rewards_in_range,
)
from certify.kernel.require import needed_as
from certify.kernel.values import Certificate
from certify.model.instance import Instance


def promise_of(instance: Instance) -> RegretPromise:
    exp3 = needed_as(Exp3, instance.follower, "follower")
    require_rewards_in_range(instance, exp3)
    require_fresh_start(instance, exp3)
    once: Fraction = exp3_regret_once(instance.game.n, exp3.gamma, exp3.width, REAL).upper
    phase = Phase(exp3.gamma, partial(exp3_regret_per_round, exp3.gamma, exp3.range[0]))
    return RegretPromise(once, (phase,), covers_swaps=False)


def check_bounds(certificate: Certificate) -> str:
    return check_by(promise_of, certificate)
