"""The round of swap-hedge."""

from math import log, sqrt
from typing import NamedTuple

from certify.followers.chances import (
    drawn_action,
    exponential_weights,
    likeliest_action,
    stationary,
)
from certify.followers.compiled import Draws, Floats, zeros
from certify.followers.parameters import positive, scaling
from certify.followers.protocol import Parameter, Setup, Values
from certify.model.instance import Instance

_LEAST_CHANCE = 1e-100  # no draw can tell it from 0, and p = p·Q keeps a single solution


class SwapHedgePlayer(NamedTuple):
    logs: Floats  # −η times each row's estimated losses
    proposals: Floats  # Q
    chances: Floats  # p
    eta: float
    low: float
    spread: float

    def foresee(self, watched: bool) -> int:
        for row in range(len(self.chances)):
            exponential_weights(self.logs[row], _LEAST_CHANCE, self.proposals[row])
        stationary(self.proposals, self.chances)
        return likeliest_action(self.chances)

    def draw(self, likeliest: int, draws: Draws) -> int:
        return drawn_action(self.chances, draws)

    def learn(self, move: int, action: int, reward: float) -> None:
        loss = (1 - (reward - self.low) / self.spread) / self.chances[action]
        for row in range(len(self.chances)):
            self.logs[row, action] -= self.eta * self.chances[row] * loss


def fresh_swap_hedge(setup: Setup) -> SwapHedgePlayer:
    n, values = setup.instance.game.n, setup.values
    return SwapHedgePlayer(zeros(n, n), zeros(n, n), zeros(n), values["eta"], *scaling(values))


def start(setup: Setup) -> SwapHedgePlayer:
    """A history credits row j with every action's mean, once for each past play of j."""
    player, past = fresh_swap_hedge(setup), setup.instance.past
    behind = [float(mean - max(past.means)) / player.spread for mean in past.means]
    player.logs[:] = [[player.eta * count * loss for loss in behind] for count in past.counts]
    return player


def _eta(instance: Instance, values: Values) -> float:
    """Minimises the bound n·ln n/η + η·n·T/2 on swap regret."""
    return float(f"{sqrt(2 * log(instance.game.n) / instance.rounds):.4g}") or 1.0


ETA = Parameter("eta", "the learning rate", positive(), _eta)
