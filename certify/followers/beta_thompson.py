"""Thompson sampling for 0/1 rewards: each action draws from a Beta, and the largest wins.

An action's Beta starts at (`alpha`, `beta`), and counts its ones and its zeros. This is river's
`ThompsonSampling(proba.Beta())` and MABWiser's `ThompsonSampling`. Neither takes other rewards;
here one that lies part of the way up `range` counts as that part of a one.
"""

from math import sqrt
from typing import NamedTuple

from certify.followers.compiled import Draws, Floats, step, zeros
from certify.followers.estimates import Estimates, new_estimates
from certify.followers.parameters import RANGE, positive, scaling
from certify.followers.protocol import Follower, Parameter, Setup
from certify.followers.thompson import likeliest_sample


class BetaThompsonPlayer(NamedTuple):
    ones: Floats
    noughts: Floats
    low: float
    spread: float
    normals: Estimates  # a watching leader takes each Beta for the Normal of its mean and variance
    work: Floats

    def foresee(self, watched: bool) -> int:
        if not watched:
            return 0
        for action in range(len(self.ones)):
            total = self.ones[action] + self.noughts[action]
            self.normals.centres[action] = self.ones[action] / total
            variance = self.ones[action] / total * self.noughts[action] / total / (total + 1)
            self.normals.widths[action] = max(sqrt(variance), 1e-9)
        return likeliest_sample(self.normals, 1.0, self.work)

    def draw(self, likeliest: int, draws: Draws) -> int:
        best, largest = 0, -1.0
        for action in range(len(self.ones)):
            sample = draws.beta(self.ones[action], self.noughts[action])
            if sample > largest:
                best, largest = action, sample
        return best

    def learn(self, move: int, action: int, reward: float) -> None:
        _count(self, action, reward, 1.0)


@step
def _count(player: BetaThompsonPlayer, action: int, reward: float, plays: float) -> None:
    part = min(max((reward - player.low) / player.spread, 0.0), 1.0)
    player.ones[action] += plays * part
    player.noughts[action] += plays * (1 - part)


def _start(setup: Setup) -> BetaThompsonPlayer:
    past, n, values = setup.instance.past, setup.instance.game.n, setup.values
    prior = zeros(n) + values["alpha"], zeros(n) + values["beta"]
    player = BetaThompsonPlayer(*prior, *scaling(values), new_estimates(past), zeros(4, n))
    for action, (count, mean) in enumerate(zip(past.counts, past.means, strict=True)):
        _count(player, action, float(mean), float(count))
    return player


_ALPHA = Parameter("alpha", "the ones that it starts with", positive(), lambda *_: 1)
_BETA = Parameter("beta", "the zeros that it starts with", positive(), lambda *_: 1)
FOLLOWER = Follower("beta-thompson", _start, (_ALPHA, _BETA, RANGE))
