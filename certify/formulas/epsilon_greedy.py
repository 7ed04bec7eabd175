"""Bounds against ε-greedy. An action's *surplus* is the sum of its rewards less a level each."""

from certify.formulas.exploring import CURVATURE
from certify.formulas.numbers import Functions, Number


def past_surplus(count: Number, mean: Number, level: Number) -> Number:
    """The surplus that a history leaves."""
    return count * (mean - level)


def rival_surplus(past: Number, plays: Number, margin: Number) -> Number:
    """The least mean surplus after `plays` rewards, if each mean is `margin` above the level."""
    return past + plays * margin


def risk_exponent(surplus: Number, plays: Number, margin: Number, real: Functions) -> Number:
    """Noise makes that surplus negative, then or ever after, with a chance of exp(−this)."""
    slope = real.min(margin, surplus / (2 * real.max(plays, 1)))
    return 8 * slope * (surplus - slope * plays)


def free_rounds(wait: Number, rounds: Number, risk: Number) -> Number:
    """The mean number of an action's greedy plays that its rival's mean does not constrain."""
    return 1 + wait + rounds * risk


def waived_surplus(
    free: Number, level: Number, least: Number, past: Number, real: Functions
) -> Number:
    """How far an action's mean surplus can fall below 0: by its free plays, and by a good past."""
    return free * real.max(level - least, 0) + real.max(past, 0)


def greedy_value(payoff: Number, weight: Number, reward: Number, level: Number) -> Number:
    """A payoff, with the surplus of a greedy play charged at `weight`."""
    return payoff + weight * (reward - level)


def explored_value(
    payoff: Number, weight: Number, reward: Number, level: Number, real: Functions
) -> Number:
    """The same for an explored play. It may follow the last greedy one, so no deficit counts."""
    return payoff + weight * real.max(reward - level, 0)


def noise_allowance(rounds: Number, squared_weights: Number, real: Functions) -> Number:
    """The most that noise in 0/1 rewards adds to the weighted surpluses, in expectation."""
    return real.sqrt(rounds * squared_weights)


def drift(excess: Number, variance: Number, rate: Number) -> Number:
    """What one play adds to the bound on a sum whose next term has this mean and variance."""
    return excess + CURVATURE * rate * (excess * excess + variance)


def event_exponent(actions: Number, delta: Number, real: Functions) -> Number:
    """K. The floor rests on one event per action and three more, each failing with exp(−K)."""
    return real.ln((actions + 3) / delta)


def headroom(past: Number, exponent: Number, rate: Number, rise: Number, rounds: Number) -> Number:
    """The bound on a sum after all the rounds, if it grows by `rise` in every one."""
    return past + exponent / rate + rise * rounds


def counted_rounds(headroom: Number, rise: Number, fall: Number) -> Number:
    """How many rounds can lower that bound by `fall` instead, while the sum is not negative."""
    return 1 + headroom / (rise + fall)


def deviation(spread: Number, rounds: Number, exponent: Number, real: Functions) -> Number:
    """How far the follower's own draws lower a total, but for a chance of exp(−exponent)."""
    return spread * real.sqrt(rounds * exponent / 2)
