"""Blum and Mansour's swap-regret learner, which runs one copy of EXP3 for each action.

Copy i proposes the distribution q_i. The learner draws from the p with p = p·Q, and copy i is
credited with the part p_i of each reward.
"""

from typing import NamedTuple

from certify.followers.chances import (
    drawn_action,
    exponential_weights,
    likeliest_action,
    stationary,
)
from certify.followers.compiled import Draws, Floats, zeros
from certify.followers.exp3.player import gamma_parameter, logs_after
from certify.followers.parameters import RANGE, scaling
from certify.followers.protocol import Follower, Setup
from certify.model import job_limits


class SwapPlayer(NamedTuple):
    logs: Floats  # a row for each copy
    proposals: Floats  # Q
    chances: Floats  # p
    gamma: float
    low: float
    spread: float

    def foresee(self, watched: bool) -> int:
        for copy in range(len(self.chances)):
            exponential_weights(self.logs[copy], self.gamma, self.proposals[copy])
        stationary(self.proposals, self.chances)
        return likeliest_action(self.chances)

    def draw(self, likeliest: int, draws: Draws) -> int:
        return drawn_action(self.chances, draws)

    def learn(self, move: int, action: int, reward: float) -> None:
        n, gain = len(self.chances), (reward - self.low) / self.spread / self.chances[action]
        for copy in range(n):
            self.logs[copy, action] += self.gamma / n * self.chances[copy] * gain


def _start(setup: Setup) -> SwapPlayer:
    n, logs = setup.instance.game.n, logs_after(setup, setup.instance.past.counts)
    return SwapPlayer(logs, zeros(n, n), zeros(n), setup.values["gamma"], *scaling(setup.values))


_GAMMA = gamma_parameter(copy_per_action=True)
FOLLOWER = Follower("swap", _start, (_GAMMA, RANGE), most_actions=job_limits.SWAP_ACTIONS)
