"""Bounds from a follower's expected regret, in the units of its rewards.

Each learner's regret is at most a one-off part and a part per round. `width` is the size of the
rewards' range, and `average` is the mean reward of all the actions in one round.
"""

from certify.formulas.exploring import CURVATURE, explored
from certify.formulas.numbers import Functions, Number


def hedge_regret_once(actions: Number, eta: Number, width: Number, real: Functions) -> Number:
    """What swap-hedge pays because each of its rows starts with equal weights."""
    return width * actions * real.ln(actions) / eta


def hedge_regret_per_round(actions: Number, eta: Number, high: Number, average: Number) -> Number:
    """What swap-hedge pays for the variance of its estimated losses."""
    return eta * actions * (high - average) / 2


def exp3_regret_once(actions: Number, gamma: Number, width: Number, real: Functions) -> Number:
    """What EXP3 pays, in the rounds without exploring, for starting with equal weights."""
    return (1 - gamma) * width * actions * real.ln(actions) / gamma


def exp3_regret_per_round(gamma: Number, low: Number, average: Number) -> Number:
    """What EXP3 pays for the variance of its estimated rewards."""
    return CURVATURE * gamma * (average - low)


def guard_regret_once(actions: Number, explore: Number, trip_at: Number, width: Number) -> Number:
    """What a guard lets its learner regret: the threshold, and the one step that crosses it."""
    return (1 - explore) * width * (trip_at + actions / (2 * explore))


def advantage(weights: Number, own: Number, high: Number, low: Number, blend: Number) -> Number:
    """The most that Σ_k λ_k·(U_F(i, j) − U_F(i, k)) can be, where U_F(i, j) is from low to high.

    The λ_k sum to `weights`, λ_j is `own`, and `blend` is Σ_k λ_k times the least U_F(i, k).
    """
    return (weights - own) * high - (blend - own * low)


def priced_rate(
    explore: Number, best: Number, average: Number, price: Number, regret: Number
) -> Number:
    """The most that one round adds to a total, once each unit of regret is charged at `price`.

    `best` is the largest payoff plus advantage of any action, and `average` the mean payoff.
    """
    return explored(explore, best, average) + price * regret


def priced_total(rounds: Number, rate: Number, price: Number, regret_once: Number) -> Number:
    """The most that a total can be in expectation."""
    return rounds * rate + price * regret_once
