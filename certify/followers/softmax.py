"""MABWiser's `Softmax`, which favours large means more strongly as `tau` falls.

It sets p in proportion to exp(mean/tau), draws from Dirichlet(p), and plays the largest
coordinate. So it explores a little less than p says: with two actions, 0.1 becomes 0.077.
"""

from math import exp
from typing import NamedTuple

from certify.followers.compiled import Draws, Floats, zeros
from certify.followers.estimates import (
    Estimates,
    greedy_action,
    mean_of_action,
    new_estimates,
    tally,
)
from certify.followers.parameters import positive
from certify.followers.protocol import Follower, Parameter, Setup


class SoftmaxPlayer(NamedTuple):
    estimates: Estimates
    weights: Floats
    tau: float

    def foresee(self, watched: bool) -> int:
        return greedy_action(self.estimates)

    def draw(self, likeliest: int, draws: Draws) -> int:
        top, total = mean_of_action(self.estimates, likeliest), 0.0
        for action in range(len(self.weights)):
            self.weights[action] = exp((mean_of_action(self.estimates, action) - top) / self.tau)
            total += self.weights[action]
        # A Dirichlet draw is in proportion to one gamma draw for each coordinate.
        best, largest = likeliest, 0.0
        for action in range(len(self.weights)):
            sample = draws.standard_gamma(self.weights[action] / total)
            if sample > largest:
                best, largest = action, sample
        return best

    def learn(self, move: int, action: int, reward: float) -> None:
        tally(self.estimates, action, reward, 1)


def _start(setup: Setup) -> SoftmaxPlayer:
    past = setup.instance.past
    return SoftmaxPlayer(new_estimates(past), zeros(len(past.counts)), setup.values["tau"])


_TAU = Parameter("tau", "the temperature", positive(), lambda *_: 1, synonym="temperature")
FOLLOWER = Follower("softmax", _start, (_TAU,))
