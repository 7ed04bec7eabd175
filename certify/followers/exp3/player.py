"""EXP3, and Blum and Mansour's swap-regret learner, which is one copy of EXP3 per action.

Copy i proposes the distribution q_i. The learner draws from the p with p = p·Q, and copy i
is credited with the part p_i of each reward.
"""

from math import exp, inf
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from certify.followers.compiled import Floats, step
from certify.model.instance import History


class Weights(NamedTuple):
    logs: Floats  # a row per copy: γ/n times each action's estimated gain so far
    proposals: Floats  # Q
    chances: Floats  # p
    gamma: float
    low: float  # a reward of `low` is a gain of 0, and `low + spread` one of 1
    spread: float


def new_weights(copies: int, gamma: float, past: History, low: float, spread: float) -> Weights:
    """A history credits each action with its mean in every past round."""
    n = len(past.counts)
    gains = np.array([(float(mean) - low) / spread for mean in past.means])
    rounds = np.array([sum(past.counts)] if copies == 1 else past.counts[:copies], float)
    logs = gamma / n * np.outer(rounds, gains - gains.max())
    return Weights(logs, np.zeros((copies, n)), np.zeros(n), gamma, low, spread)


@step
def _propose(weights: Weights, copy: int, proposal: Floats) -> None:
    n, largest, total = len(proposal), -inf, 0.0
    for k in range(n):
        largest = max(largest, weights.logs[copy, k])
    for k in range(n):
        proposal[k] = exp(weights.logs[copy, k] - largest)
        total += proposal[k]
    for k in range(n):
        proposal[k] = (1 - weights.gamma) * proposal[k] / total + weights.gamma / n


@step
def stationary(chain: Floats, chances: Floats) -> None:
    """Solves p = p·Q by removing one state at a time; no step subtracts. Overwrites Q."""
    n = len(chances)
    for last in range(n - 1, 0, -1):
        leaving = 0.0
        for k in range(last):
            leaving += chain[last, k]
        for i in range(last):
            chain[i, last] /= leaving
            through = chain[i, last]
            for k in range(last):
                chain[i, k] += through * chain[last, k]
    chances[0] = total = 1.0
    for k in range(1, n):
        chances[k] = 0.0
        for i in range(k):
            chances[k] += chances[i] * chain[i, k]
        total += chances[k]
    for k in range(n):
        chances[k] /= total


@step
def weigh(weights: Weights) -> int:
    """Sets this round's chances, and returns the likeliest action."""
    copies, chances = len(weights.logs), weights.chances
    for copy in range(copies):
        _propose(weights, copy, chances if copies == 1 else weights.proposals[copy])
    if copies > 1:
        stationary(weights.proposals, chances)
    likeliest = 0
    for action in range(len(chances)):
        # Rounding must not break a tie, as between the equal chances of round 1.
        if chances[action] > chances[likeliest] * (1 + 1e-12):
            likeliest = action
    return likeliest


@step
def drawn_action(weights: Weights, draws: Generator) -> int:
    left = draws.random()
    for action in range(len(weights.chances) - 1):
        left -= weights.chances[action]
        if left < 0:
            return action
    return len(weights.chances) - 1


@step
def credit(weights: Weights, action: int, reward: float) -> None:
    # A noisy gain may leave [0, 1]. It is not clipped, which would bias it.
    copies, chances = len(weights.logs), weights.chances
    gain = (reward - weights.low) / weights.spread / chances[action]
    for copy in range(copies):
        part = 1.0 if copies == 1 else chances[copy]
        weights.logs[copy, action] += weights.gamma / len(chances) * part * gain
