"""A guard's promise, which covers every swap, whatever its learner is and whatever its history.

Until the guard trips, the intended action is the learner's proposal. The guard's statistic
estimates the proposals' regret without bias, and stops at most one step above `trip_at`. From
then on a fresh swap-hedge keeps its own promise.
"""

from fractions import Fraction

from certify.formulas.regret import guard_regret_once
from certify.kernel.guard.settings import Guard
from certify.kernel.regret.bounds import check_by
from certify.kernel.regret.promise import Phase, RegretPromise, require_rewards_in_range
from certify.kernel.require import needed_as
from certify.kernel.swap_hedge.bounds import fresh_promise
from certify.kernel.values import Certificate
from certify.model.instance import Instance


def promise_of(instance: Instance) -> RegretPromise:
    guard, n = needed_as(Guard, instance.follower, "follower"), instance.game.n
    require_rewards_in_range(instance, guard)
    after = fresh_promise(guard.successor(), n)
    once = guard_regret_once(n, guard.explore, guard.trip_at, guard.width) + after.once
    watching = Phase(guard.explore, lambda _average: Fraction(0))
    return RegretPromise(once, (watching, *after.phases), covers_swaps=True)


def check_bounds(certificate: Certificate) -> str:
    return check_by(promise_of, certificate)
