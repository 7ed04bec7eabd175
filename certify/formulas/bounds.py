"""What any leader can get from UCB. A width w is c·√(ln clock), so that the bonus is w/√N.

A surplus is what the leader earns from some plays, less a fixed rate ν for each of them.
"""

from collections.abc import Iterable

from certify.formulas.attack import lagrangian
from certify.formulas.numbers import Functions, Number
from certify.formulas.ucb import mean_after

Pairs = Iterable[tuple[Number, Number]]


def deficit(level: Number, value: Number, real: Functions) -> Number:
    """How far a value is below a level, or 0."""
    return real.max(level - value, 0)


def least_index(
    count: Number, mean: Number, reward: Number, ends: Pairs, shortfall: Number, real: Functions
) -> Number:
    """A floor on an index over a range of plays. `ends` has the plays and the bonus at each end."""
    return real.min(*(mean_after(count, mean, n, reward) + bonus for n, bonus in ends)) - shortfall


def squared_width(c_squared: Number, clock: Number, real: Functions) -> Number:
    return c_squared * real.ln(clock)


def forced_plays(width_squared: Number, level: Number, mean: Number) -> Number:
    """The plays that an action needs before its index can be down at `level` > `mean`."""
    return width_squared / ((level - mean) * (level - mean))


def samples_missing(per_log: Number, clock: Number, ahead: Number, real: Functions) -> Number:
    """The per_log·ln(clock) samples that are forced, less the clock + ahead that are held."""
    return per_log * real.ln(clock) - (clock + ahead)


def earliest_clock(
    known: Number, samples: Number, ahead: Number, last: Number, real: Functions
) -> Number:
    """A round that holds these samples, and has a clock from `known` to `last`, is no earlier."""
    return real.min(last, real.max(known, samples - ahead))


def capped_total(rounds: Number, rate: Number, below: Pairs) -> Number:
    """The floor. `below` has the cap and the payoff of each action that pays less than `rate`."""
    return rounds * rate - sum(cap * (rate - payoff) for cap, payoff in below)


def scaled_level(
    level: Number, pivot: Number, clock: Number, last_clock: Number, real: Functions
) -> Number:
    """What an index must be at `clock` to reach `level` once scaled to the last round."""
    return pivot + (level - pivot) * real.sqrt(real.ln(clock) / real.ln(last_clock))


def rewards_needed(
    level: Number, count: Number, past_total: Number, width: Number, real: Functions
) -> Number:
    """The new rewards that an action must have had, for its index to reach `level` at `count`."""
    return level * count - past_total - width * real.sqrt(count)


def exploration_price(rate: Number, leader: Number, level: Number, follower: Number) -> Number:
    """What one row costs the leader, per squared width, to bring an index down to `level`."""
    return (rate - leader) / ((level - follower) * (level - follower))


def exploration_cost(
    price: Number, width_squared: Number, past_count: Number, past_deficit: Number
) -> Number:
    """The least cost of doing so. A past whose mean is `past_deficit` below the level helps."""
    return price * (width_squared - past_count * past_deficit * past_deficit)


def plain_surplus(best: Number, fewest: Number, most: Number, real: Functions) -> Number:
    """The most surplus that fewest..most plays can have, if each has at most `best`."""
    return real.max(best, 0) * most + real.min(best, 0) * fewest


def constrained_surplus(plays: Number, per_play: Number, weight: Number, needed: Number) -> Number:
    """The most surplus of plays whose rewards sum to `needed` or more.

    `per_play` bounds each play's surplus plus `weight` times its reward.
    """
    return lagrangian(plays * per_play, weight, -needed)


def plays_before_last(
    fewest: Number, opening_plays: Number, rounds: Number, lead_in: Number, real: Functions
) -> tuple[Number, Number]:
    """The range of the plays N before an action's last, which is in round N + lead_in or later."""
    most = rounds - lead_in
    return real.min(most, real.max(opening_plays, fewest - 1)), most


def secant(here: Number, neighbour: Number, steps: Number) -> Number:
    """The line through two neighbouring values, `steps` on. A concave sequence stays under it."""
    return here + (neighbour - here) * steps


def total_of_surpluses(
    rounds: Number, rate: Number, bounds: Iterable[Iterable[Number]], real: Functions
) -> Number:
    """The ceiling of one cell, from some bounds on each action's surplus."""
    return rounds * rate + sum(real.min(*each) for each in bounds)


def waived_rewards(
    level: Number, worst: Number, free_plays: Number, past_needs: Number, real: Functions
) -> Number:
    """What one action's free plays, or its last, and a good past can take off the guarantee."""
    return real.max(free_plays, 1) * deficit(level, worst, real) + deficit(0, past_needs, real)


def follower_total(
    rounds: Number, level: Number, actions: Number, width: Number, waived: Number, real: Functions
) -> Number:
    """The follower's guarantee. `waived` is the sum of each action's `waived_rewards`."""
    return rounds * level - width * real.sqrt(actions * rounds) - waived
