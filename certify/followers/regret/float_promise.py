"""A follower's promise about its regret, in the floats of a scaled game."""

import numpy as np

from certify.followers.float_box import FloatBox
from certify.games.scaled import Floats
from certify.kernel.regret.promise import RegretPromise


class FloatPromise:
    """Its arrays have one row for each phase. Regret is per round, the one-off part included."""

    def __init__(self, box: FloatBox, promise: RegretPromise) -> None:
        self.box, self.covers_swaps = box, promise.covers_swaps
        self.explore = np.array([[float(phase.explore)] for phase in promise.phases])
        once, unit = promise.once / box.instance.rounds, box.reward
        regrets = []
        for phase in promise.phases:
            rewards = unit.shift, unit.shift + unit.size
            ends = [box.reward_length(once + phase.per_round(reward)) for reward in rewards]
            sides = box.least_rewards, box.most_rewards
            regrets.append(np.max([np.interp(s.mean(axis=1), [0, 1], ends) for s in sides], axis=0))
        self.regret: Floats = np.array(regrets)  # by phase and row

    def explored(self, intended: Floats, payoffs: Floats) -> Floats:
        """By phase, row and action: a round's mean, where exploring earns the row's mean payoff."""
        explore = self.explore[:, :, None]
        mean: Floats = (1 - explore) * intended + explore * payoffs.mean(axis=1, keepdims=True)
        return mean
