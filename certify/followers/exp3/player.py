"""EXP3's weights, kept as logarithms so that they never overflow."""

from collections.abc import Sequence
from math import e, log, sqrt
from typing import NamedTuple

from certify.followers.chances import drawn_action, exponential_weights, likeliest_action
from certify.followers.compiled import Draws, Floats, zeros
from certify.followers.parameters import positive, scaling
from certify.followers.protocol import Parameter, Setup, Values
from certify.model.instance import Instance


class Exp3Player(NamedTuple):
    logs: Floats  # γ/n times each action's estimated gain so far
    chances: Floats
    gamma: float
    low: float  # a reward of `low` is a gain of 0, and `low + spread` one of 1
    spread: float

    def foresee(self, watched: bool) -> int:
        exponential_weights(self.logs, self.gamma, self.chances)
        return likeliest_action(self.chances)

    def draw(self, likeliest: int, draws: Draws) -> int:
        return drawn_action(self.chances, draws)

    def learn(self, move: int, action: int, reward: float) -> None:
        # A noisy gain may leave [0, 1]. It is not clipped, which would bias it.
        gain = (reward - self.low) / self.spread / self.chances[action]
        self.logs[action] += self.gamma / len(self.chances) * gain


def logs_after(setup: Setup, rounds: Sequence[int]) -> Floats:
    """A row for each number of past rounds, in which every action is credited with its mean."""
    import numpy as np

    (low, spread), means = scaling(setup.values), setup.instance.past.means
    gains = np.array([(float(mean) - low) / spread for mean in means])
    credited = np.outer(np.array(rounds, float), gains - gains.max())
    logs: Floats = setup.values["gamma"] / len(means) * credited
    return logs


def start(setup: Setup) -> Exp3Player:
    (logs,) = logs_after(setup, [sum(setup.instance.past.counts)])
    return Exp3Player(logs, zeros(len(logs)), setup.values["gamma"], *scaling(setup.values))


def gamma_parameter(*, copy_per_action: bool) -> Parameter:
    def default(instance: Instance, values: Values) -> float:
        """Minimises the regret bound (e − 1)·γ·T + copies·n·ln n/γ."""
        n = instance.game.n
        copies = n if copy_per_action else 1
        return min(1.0, sqrt(copies * n * log(n) / ((e - 1) * instance.rounds))) or 1.0

    return Parameter("gamma", "the chance that it explores", positive(1), default)
