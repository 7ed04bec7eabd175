"""What any leader can get. A width w is c·√(ln clock), so that the bonus is w/√N."""

from certify.formulas.numbers import Functions, Number


def forced_plays(width_squared: Number, level: Number, mean: Number) -> Number:
    """The plays that an action needs before its index can be down at `level` > `mean`."""
    return width_squared / ((level - mean) * (level - mean))


def capped_total(rounds: Number, rate: Number, below: list[tuple[Number, Number]]) -> Number:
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


def follower_total(
    rounds: Number, level: Number, actions: Number, width: Number, waived: Number, real: Functions
) -> Number:
    """The follower's guarantee. `waived` is what plays without a constraint can take from it."""
    return rounds * level - width * real.sqrt(actions * rounds) - waived
