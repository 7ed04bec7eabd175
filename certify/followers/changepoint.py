"""UCB that starts afresh when an action's rewards drop.

It runs Page's test, as in river's `drift.PageHinkley`, on each action: it adds up how far the
rewards fall short of their mean, less `drift`, and forgets everything once that passes `threshold`.
"""

from math import log
from typing import NamedTuple

from certify.followers.compiled import Draws, Floats, zeros
from certify.followers.estimates import forget_all
from certify.followers.parameters import positive, sigma_of, spread_of
from certify.followers.protocol import Follower, Parameter, Setup, Values
from certify.followers.ucb.player import UcbPlayer, new_ucb
from certify.model.instance import Instance


class ChangepointPlayer(NamedTuple):
    ucb: UcbPlayer
    shortfalls: Floats
    drift: float
    threshold: float

    def foresee(self, watched: bool) -> int:
        return self.ucb.foresee(watched)

    def draw(self, likeliest: int, draws: Draws) -> int:
        return likeliest

    def learn(self, move: int, action: int, reward: float) -> None:
        estimates = self.ucb.estimates
        if estimates.counts[action]:
            drop = estimates.centres[action] - reward - self.drift
            self.shortfalls[action] = max(self.shortfalls[action] + drop, 0.0)
        if self.shortfalls[action] <= self.threshold:
            self.ucb.learn(move, action, reward)
            return
        forget_all(estimates)
        for other in range(len(self.shortfalls)):
            self.shortfalls[other] = 0.0

    def lead(self, target: int) -> float:
        return self.ucb.lead(target)


def _start(setup: Setup) -> ChangepointPlayer:
    values, shortfalls = setup.values, zeros(setup.instance.game.n)
    return ChangepointPlayer(new_ucb(setup), shortfalls, values["drift"], values["threshold"])


def _variance(instance: Instance) -> float:
    """Of a reward. A rare 0/1 reward falls short by so little that half its variance will do."""
    rate = float(instance.game.follower.most())
    is_rare = instance.noise and instance.noise.bernoulli and rate < 1 / 4
    return rate * (1 - rate) / 2 if is_rare else sigma_of(instance) ** 2


def _drift(instance: Instance, values: Values) -> float:
    """At most half of the greatest drop, or no drop could ever be seen."""
    spread = spread_of(instance)
    return min(spread / 20 + sigma_of(instance) / 2, spread / 2)


def _threshold(instance: Instance, values: Values) -> float:
    """Noise alone lifts the sum by h with a chance of about exp(−2·drift·h/variance)."""
    drift: float = values["drift"]
    return spread_of(instance) + _variance(instance) * log(instance.rounds) / drift


_DRIFT = Parameter("drift", "the drop in reward that is ignored", positive(), _drift)
_THRESHOLD = Parameter("threshold", "the summed drop that resets it", positive(), _threshold)
FOLLOWER = Follower("changepoint", _start, (_DRIFT, _THRESHOLD), is_random=False, builds_on="ucb")
