"""Simulated logs of adaptive learners, with the true means that a log does not show."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numba import njit

from certify.formulas.betting import chance_for_rank
from certify.logs.search import Search

ARMS = 5


class SimulatedLog(NamedTuple):
    arms: np.ndarray
    rewards: np.ndarray
    chances: np.ndarray  # with which each arm was drawn, if the learner is ε-greedy
    means: np.ndarray  # of each reward
    regrets: np.ndarray  # against each fixed arm, if the learner is ε-greedy


@njit(cache=True)
def _play(seed, rounds, falls, steered):
    np.random.seed(seed)
    start = 0.5 + 0.4 * np.random.random(ARMS) if falls else np.random.random(ARMS) ** 2
    pulls, totals, regrets = np.zeros(ARMS), np.zeros(ARMS), np.zeros(ARMS)
    arms, log = np.zeros(rounds, np.int64), np.zeros((3, rounds))
    for t in range(rounds):
        averages = totals / np.maximum(pulls, 1)
        greedy = averages.argmax()
        chances = np.full(ARMS, 0.2 / ARMS)
        chances[greedy] += 0.8
        means = start + (1 - start) * (seed % 2) * t / (2 * rounds)  # constant, or rising
        if falls and 2 * t > rounds:
            means = start / 3
        if steered:  # the leader starves the rivals whenever the learner favours one of them
            means = np.full(ARMS, 0.9 if greedy == 0 else 0.0)
            means[0] = 0.4
        if seed % 3 == 0:
            arm = min(np.searchsorted(np.cumsum(chances), np.random.random()), ARMS - 1)
        elif seed % 3 == 1:
            arm = (averages + np.sqrt(2 * np.log(t + 2) / (pulls + 1e-9))).argmax()
        else:
            beliefs = [np.random.beta(1 + totals[k], 1 + pulls[k] - totals[k]) for k in range(ARMS)]
            arm = np.array(beliefs).argmax()
        reward = 1.0 if np.random.random() < means[arm] else 0.0
        pulls[arm] += 1
        totals[arm] += reward
        regrets += means - (chances * means).sum()
        arms[t], log[0, t], log[1, t], log[2, t] = arm, reward, chances[arm], means[arm]
    return arms, log[0], log[1], log[2], regrets


def adaptive_log(
    seed: int, rounds: int, falls: bool = False, steered: bool = False
) -> SimulatedLog:
    """By the seed, the learner is ε-greedy, UCB or Thompson sampling."""
    return SimulatedLog(*_play(seed, rounds, falls, steered))


def first_alarm(arms: np.ndarray, rewards: np.ndarray) -> int | None:
    """The row of the search's first suspicion at δ = 0.05. The kernel can only refuse it."""
    found = []
    for rank, arm in enumerate(dict.fromkeys(arms.tolist()), 1):
        rows = np.flatnonzero(arms == arm)
        search = Search(chance_for_rank(Fraction(1, 20), rank))
        if suspicion := search.scan(rows.astype(float), rewards[rows]):
            found.append(int(rows[suspicion.later[1] - 1]) + 1)
    return min(found, default=None)
