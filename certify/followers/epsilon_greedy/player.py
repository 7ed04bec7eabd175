"""ε-greedy's round."""

from typing import NamedTuple

from certify.followers.compiled import Draws
from certify.followers.estimates import Estimates, greedy_action, new_estimates, tally
from certify.followers.protocol import Setup


class EpsilonGreedyPlayer(NamedTuple):
    estimates: Estimates
    epsilon: float

    def foresee(self, watched: bool) -> int:
        return greedy_action(self.estimates)

    def draw(self, likeliest: int, draws: Draws) -> int:
        explores = draws.random() < self.epsilon
        return int(draws.random() * len(self.estimates.counts)) if explores else likeliest

    def learn(self, move: int, action: int, reward: float) -> None:
        tally(self.estimates, action, reward, 1)


def start(setup: Setup) -> EpsilonGreedyPlayer:
    return EpsilonGreedyPlayer(new_estimates(setup.instance.past), setup.values["epsilon"])
